# For the host: the library is tuned, and its test program finds it through an rpath.
add_library(app SHARED "${WORKLOAD}")
add_executable(check check.c)
target_link_libraries(check PRIVATE app ${CMAKE_DL_LIBS})
