# Lets the tuner call the functions of flags.cmake, so that both go by the same rules:
#   cmake -DQUERY_DIR=<directory> -P query.cmake
# There, queries.cmake calls _smartest_write_result(), which appends a line to the file `results`.
cmake_minimum_required(VERSION 3.21)
include("${CMAKE_CURRENT_LIST_DIR}/../generated/identity.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/../generated/precedence.cmake")

# Writes the value of `result`, after a prefix so that no line is empty.
function(_smartest_write_result)
  file(APPEND "${QUERY_DIR}/results" "=${result}\n")
endfunction()

include("${QUERY_DIR}/queries.cmake")
