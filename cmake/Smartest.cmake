include_guard(GLOBAL)
if(CMAKE_VERSION VERSION_LESS 4.4)
  message(FATAL_ERROR "Smartest needs CMake 4.4 or later; this is ${CMAKE_VERSION}. "
                      "A committed tuning builds from CMake 3.21, through its toolchain.cmake.")
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 4.4)

include("${CMAKE_CURRENT_LIST_DIR}/module/targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/generated/installed.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/module/values.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/module/keywords.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/module/settings.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/module/tuning_targets.cmake")

_smartest_remove_work_files("applied-*.txt")
_smartest_remove_work_files("*/settings-*.txt")

_smartest_define_cache_variables()

# smartest_optimize(<target> [<keyword> <value>...]...)
#
# Makes the build target smartest-<target>, which searches for the flags that make <target>
# smallest and writes them to SMARTEST_OUTPUT_DIR, and applies what has been written there.
# The targets smartest and smartest-verify tune and check every target that has a call.
# The call may stand before or after the target's definition. module/settings.json defines the
# keywords, and docs/cmake.md describes them.
function(smartest_optimize)
  if(ARGC EQUAL 0 OR ARGV0 STREQUAL "")
    message(FATAL_ERROR "smartest_optimize() needs a target as its first argument.")
  endif()
  get_property(call GLOBAL PROPERTY _SMARTEST_CALL_COUNT)
  math(EXPR call "0${call}")
  math(EXPR count "${call} + 1")
  set_property(GLOBAL PROPERTY _SMARTEST_CALL_COUNT ${count})
  set_property(GLOBAL APPEND PROPERTY _SMARTEST_OPTIMIZED "${ARGV0}")
  set_property(GLOBAL PROPERTY "_SMARTEST_ARGUMENTS_${ARGV0}" "${CMAKE_CURRENT_SOURCE_DIR};${ARGN}")
  set_property(GLOBAL APPEND PROPERTY _SMARTEST_CALLS ${call})
  _smartest_set(${call} name "${ARGV0}")
  _smartest_set(${call} source_dir "${CMAKE_CURRENT_SOURCE_DIR}")
  _smartest_set(${call} binary_dir "${CMAKE_CURRENT_BINARY_DIR}")

  # One by one, since a list would split a command's arguments at their semicolons.
  set(keyword "")
  set(index 1)
  while(index LESS ARGC)
    _smartest_parse_argument(${call} keyword "${ARGV${index}}")
    math(EXPR index "${index} + 1")
  endwhile()
  _smartest_end_keyword(${call} "${keyword}")

  if(TARGET "${ARGV0}")
    _smartest_resolve_target(${call} target)
  endif()
  cmake_language(EVAL CODE "cmake_language(DEFER CALL _smartest_prepare_settings ${call})")
  if(call EQUAL 0)
    _smartest_define_link_check()
    _smartest_call_last(_smartest_finish)
  endif()
endfunction()

cmake_policy(POP)
