# For the host: a breach of strict aliasing that is harmless until LTO sees both sides of it.
add_executable(app main.c clear.c "${WORKLOAD}")
