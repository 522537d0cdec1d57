# Small programs that work as they are, and that a tempting flag breaks without any message.
# TRAP names the folder to build. FORCE holds flags that come last in every command.
cmake_minimum_required(VERSION 3.25)
project(Traps LANGUAGES C)
find_package(Smartest REQUIRED)

string(APPEND CMAKE_C_COMPILE_OBJECT " ${FORCE}")
string(APPEND CMAKE_C_LINK_EXECUTABLE " ${FORCE}")
include(board/board.cmake)
add_subdirectory(${TRAP})

# TUNING holds further keywords.
smartest_optimize(app ${TUNING})
