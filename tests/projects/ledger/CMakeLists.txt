# Knows nothing of Smartest: tests tune it from the command line, or append a call.
cmake_minimum_required(VERSION 3.25)
project(Ledger LANGUAGES C)

add_library(sums STATIC sums.c)
add_executable(ledger main.c parse.c)
target_link_libraries(ledger PRIVATE sums)
