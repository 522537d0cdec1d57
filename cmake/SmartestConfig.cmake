# What find_package(Smartest) reads. The tuner is a host program, so this suits any target.
cmake_path(SET _smartest_tuner NORMALIZE "${CMAKE_CURRENT_LIST_DIR}/../../../bin/smartest")
set_property(GLOBAL PROPERTY _SMARTEST_INSTALLED_TUNER "${_smartest_tuner}")
unset(_smartest_tuner)
include("${CMAKE_CURRENT_LIST_DIR}/Smartest.cmake")
