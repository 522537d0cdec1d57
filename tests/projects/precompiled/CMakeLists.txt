# C++ with a precompiled header, under -Werror.
cmake_minimum_required(VERSION 3.16)
project(Precompiled CXX)
find_package(Smartest REQUIRED)

add_executable(app main.cpp digits.cpp)
target_precompile_headers(app PRIVATE common.h)
target_compile_options(app PRIVATE -Wall -Werror)
smartest_optimize(app BUDGET 6 TEST app)
