# For the installed module. A committed flags.cmake that is of an older format, or that a merge has
# broken, is replaced by the installed code.

# Defines the functions of flags.cmake, over those of an older one if that has been read.
function(_smartest_define_flags_code)
  include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/parts.cmake")
  foreach(part IN LISTS _smartest_parts)
    include("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${part}")
  endforeach()
endfunction()

# Does so if an older flags.cmake has been read, as by the generated toolchain file.
function(_smartest_renew_flags_code)
  get_property(was_read GLOBAL PROPERTY _SMARTEST_TUNINGS_DIR SET)
  get_property(is_current GLOBAL PROPERTY _SMARTEST_FLAGS_FORMAT SET)
  if(was_read AND NOT is_current)
    _smartest_define_flags_code()
  endif()
endfunction()

# Has the tunings in `directory` applied, as including its flags.cmake does.
function(_smartest_include_flags directory)
  get_property(was_read GLOBAL PROPERTY _SMARTEST_TUNINGS_DIR SET)
  _smartest_read_dependency(text "${directory}/flags.cmake")
  set(damage "")
  if("\n${text}" MATCHES "\n(<<<<<<<|>>>>>>>)")
    set(damage "has a merge conflict")
  elseif(NOT text MATCHES "\n *_smartest_call_last\\(_smartest_apply_tunings\\)"
         OR (text MATCHES "\ncmake_policy\\(PUSH" AND NOT text MATCHES "\ncmake_policy\\(POP\\)"))
    set(damage "is empty, truncated or unreadable")
  endif()
  if(was_read)
    _smartest_renew_flags_code()
  elseif(damage STREQUAL "")
    include("${directory}/flags.cmake")
    _smartest_renew_flags_code()
  else()
    message(WARNING "Smartest: ${directory}/flags.cmake ${damage}. Tune again.")
    set_property(GLOBAL PROPERTY _SMARTEST_TUNINGS_DIR "${directory}")
    _smartest_define_flags_code()
    _smartest_call_last(_smartest_apply_tunings)
  endif()
endfunction()

_smartest_renew_flags_code()
