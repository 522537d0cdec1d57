# Written by Smartest, format @FORMAT@. Applies the tunings in the directories beside it that match
# the build. It needs nothing of Smartest's: include() it, or name it in CMAKE_PROJECT_INCLUDE.
#   SMARTEST_MODE     auto (apply what matches), require (anything skipped is an error), off, or
#                     unchecked (as auto, but build edits under LTO without validating them)
#   SMARTEST_VARIANT  the one directory to take tunings from
get_property(_smartest_in_try_compile GLOBAL PROPERTY IN_TRY_COMPILE)
get_property(_smartest_was_read GLOBAL PROPERTY _SMARTEST_TUNINGS_DIR SET)
if(_smartest_in_try_compile OR _smartest_was_read)
  return()
endif()
set_property(GLOBAL PROPERTY _SMARTEST_TUNINGS_DIR "${CMAKE_CURRENT_LIST_DIR}")
set_property(GLOBAL PROPERTY _SMARTEST_FLAGS_FORMAT @FORMAT@)

cmake_policy(PUSH)
cmake_policy(VERSION 3.21)
@PARTS@
# A build runs this file as a script, for its functions, to compare the inputs.
if(NOT CMAKE_SCRIPT_MODE_FILE)
  _smartest_call_last(_smartest_apply_tunings)
endif()
cmake_policy(POP)
