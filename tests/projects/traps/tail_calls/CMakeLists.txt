# A scanner whose states jump to each other, and so need no stack however long the input is.
add_executable(app main.c scanner.c "${WORKLOAD}")
target_link_options(app PRIVATE ${LINK_OPTIONS})
