# The check writes each of its programs over random.c.
file(WRITE "${PROJECT_BINARY_DIR}/random.c" "int main(void) { return 0; }\n")
add_executable(program random.c)
target_include_directories(program PRIVATE /usr/include/csmith)
target_compile_options(program PRIVATE -w)
if(CMAKE_SYSTEM_NAME STREQUAL "Generic")
  add_library(runtime OBJECT csmith/runtime.c)
  target_link_libraries(program PRIVATE runtime)
endif()
