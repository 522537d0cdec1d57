cmake_minimum_required(VERSION 3.25)
project(Predicted C)

add_executable(app main.c nested.c)
target_compile_definitions(app PRIVATE ROUNDS=3)
