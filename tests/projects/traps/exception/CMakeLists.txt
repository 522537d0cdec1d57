# For the host: a C++ callback throws through a C function.
enable_language(CXX)
add_executable(app main.cpp visit.c "${WORKLOAD}")
