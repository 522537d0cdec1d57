# Prints what a toolchain file sets by itself, so that the tuner can tell which of a build tree's
# settings came from the command line.
cmake_minimum_required(VERSION 4.4)
project(Probe LANGUAGES NONE)

get_directory_property(names VARIABLES)
list(REMOVE_DUPLICATES names)
list(FILTER names INCLUDE REGEX "^(CMAKE_|BUILD_SHARED_LIBS$)")
foreach(name IN LISTS names)
  if(DEFINED CACHE{${name}})
    message(STATUS "default\t${name}\t$CACHE{${name}}")
  elseif(name MATCHES "_INIT$")
    string(REGEX REPLACE "_INIT$" "" variable "${name}")
    message(STATUS "default\t${variable}\t${${name}}")
  endif()
endforeach()
