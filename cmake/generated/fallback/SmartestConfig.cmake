# Written by Smartest. The fallback package for where it is not installed. ../toolchain.cmake has
# applied the tuning already.

# Only the targets that need the real Smartest are made, and they say so.
function(smartest_optimize target)
  # ../../flags.cmake reads the exclusions.
  set_property(GLOBAL APPEND PROPERTY _SMARTEST_OPTIMIZED "${target}")
  set_property(GLOBAL PROPERTY "_SMARTEST_ARGUMENTS_${target}"
                               "${CMAKE_CURRENT_SOURCE_DIR};${ARGN}")
  if(COMMAND _smartest_keep_inherited_sources)
    set(call "_smartest_keep_inherited_sources ${target}")
    cmake_language(EVAL CODE "cmake_language(DEFER CALL ${call})")
  endif()
  foreach(name IN ITEMS smartest smartest-verify "smartest-${target}")
    if(NOT TARGET "${name}" AND NOT "${name}${CMAKE_CURRENT_BINARY_DIR}" MATCHES "::|[#<>]")
      add_custom_target(
        "${name}"
        COMMAND "${CMAKE_COMMAND}" -E echo "${name} needs Smartest: install it and run cmake again."
        COMMAND "${CMAKE_COMMAND}" -E false
        COMMENT "Smartest is not installed"
        VERBATIM)
    endif()
  endforeach()
endfunction()
