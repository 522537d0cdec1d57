# A file compressor. Its codec is a static library, which is tuned along with
# the program.
cmake_minimum_required(VERSION 4.4)
project(Squeeze LANGUAGES C)

add_library(codec STATIC archive.c buffer.c huffman.c lz.c)
add_executable(squeeze main.c self_test.c)
target_link_libraries(squeeze PRIVATE codec)

find_package(Smartest REQUIRED)
smartest_optimize(squeeze TEST squeeze --self-test)
