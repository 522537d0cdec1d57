# What tells one board from another, and what may be written down of it. flags.cmake asks this of
# the settings that it sees, and the tuner runs the same functions on the real commands.
#
# Any value that was passed to the build may be a secret. So a value is kept, in plain or in a
# digest, only if it is of a kind listed here.

# Sets `board_names`, which matches the names that SDKs give to the choice of a board.
macro(_smartest_define_board_names)
  string(CONCAT board_names "^((PICO|TARGET|CACHED|CONFIG|ARDUINO|STM32|NRF5|AVR|BSP|HW)_)?"
                "(BOARD|MCU|CHIP|SOC|CPU|ARCH|DEVICE|PLATFORM|SHIELD)$|^(IDF|MBED)_TARGET$|"
                "^(BOARD|MCU|CHIP|HW|HARDWARE|PCB)_"
                "(NAME|TYPE|MODEL|FAMILY|VARIANT|REV|REVISION|VERSION)$")
endmacro()

# Splits NAME or NAME=value into `name`, `value` without its quotes, and `has_value`. Sets `kind`:
#   board    its value names the hardware
#   volatile it changes from build to build, as a version or a date does
#   other    only its presence says something of the board
macro(_smartest_classify)
  string(REGEX MATCH "^([A-Za-z0-9_]*)(\\([^=]*)?(=?)(.*)$" value "${setting}")
  set(name "${CMAKE_MATCH_1}")
  set(has_value "${CMAKE_MATCH_3}")
  string(REGEX REPLACE "[\"\\]" "" value "${CMAKE_MATCH_4}")
  _smartest_define_board_names()
  string(CONCAT volatile_names "(^|_)(VERSION|VER|REV|REVISION|MAJOR|MINOR|PATCH|PATCHLEVEL|TWEAK|"
                "DATE|TIME|TIMESTAMP|YEAR|MONTH|DAY|HOUR|MINUTE|SECOND|EPOCH|COMMIT|GIT|SHA|HASH|"
                "BUILD|BRANCH|HOSTNAME|USER|USERNAME|PATH|DIR|INTDIR)(_|$)")
  if((name MATCHES "${board_names}" AND value MATCHES "^[-A-Za-z0-9_.+@]+(/[-A-Za-z0-9_.]+)*$")
     OR (name MATCHES "(^|_)(BOARD|HW|HARDWARE|PCB|CHIP|MCU)(_|$)"
         AND value MATCHES "^[0-9][0-9]?$"))
    set(kind board)
  elseif((has_value AND name MATCHES "${volatile_names}") OR name MATCHES "^(NDEBUG|SMARTEST_.*|)$")
    set(kind volatile)
  else()
    set(kind other)
  endif()
endmacro()

# A definition as it is recorded: NAME=value for a board's name, NAME=? for any other value, NAME
# for none; or nothing.
function(_smartest_normalize_definition out setting)
  _smartest_classify()
  if(kind STREQUAL "volatile")
    set(${out} "" PARENT_SCOPE)
  elseif(kind STREQUAL "board")
    set(${out} "${name}=${value}" PARENT_SCOPE)
  elseif(value STREQUAL "")
    set(${out} "${name}" PARENT_SCOPE)
  else()
    set(${out} "${name}=?" PARENT_SCOPE)
  endif()
endfunction()

# NAME=value if this cache variable chooses the board; or nothing.
function(_smartest_normalize_board_variable out setting)
  _smartest_classify()
  set(${out} "" PARENT_SCOPE)
  if(kind STREQUAL "board" AND name MATCHES "${board_names}")
    # Zephyr caches its board under this name, however it was given.
    string(REGEX REPLACE "^CACHED_" "" name "${name}")
    set(${out} "${name}=${value}" PARENT_SCOPE)
  endif()
endfunction()

# NAME=value if the definition turns something on or off; or nothing.
function(_smartest_normalize_switch out setting)
  _smartest_classify()
  set(${out} "" PARENT_SCOPE)
  if(kind STREQUAL "other" AND value MATCHES "^([01]|true|false)$")
    set(${out} "${name}=${value}" PARENT_SCOPE)
  endif()
endfunction()

# "yes" if the value in NAME=value cannot be a secret; or nothing.
function(_smartest_is_non_sensitive out setting)
  _smartest_classify()
  string(TOUPPER "${value}" value)
  string(TOUPPER "${name}" name)
  if(kind STREQUAL "board" OR value MATCHES "^([0-9][0-9]?U?|ON|OFF|TRUE|FALSE|YES|NO|Y|N|)$"
     OR (value MATCHES "^(0X[0-9A-F]+|[0-9]+)[ULKM]*$"
         AND name MATCHES "^(F_CPU|[HL]S[EI]_VALUE)$|_[KM]?HZ$|_FREQ(UENCY)?$|_SIZE$"))
    set(${out} yes PARENT_SCOPE)
  else()
    set(${out} "" PARENT_SCOPE)
  endif()
endfunction()

# A digest that is the same however a checkout or an editor ends lines and marks the encoding.
function(_smartest_text_digest out text)
  string(ASCII 239 187 191 byte_order_mark)
  string(REPLACE "${byte_order_mark}" "" text "${text}")
  string(REPLACE "\r" "" text "${text}")
  string(REGEX REPLACE "[ \t]+\n" "\n" text "${text}")
  string(STRIP "${text}" text)
  string(SHA256 digest "${text}")
  string(SUBSTRING "${digest}" 0 16 digest)
  set(${out} "${digest}" PARENT_SCOPE)
endfunction()

# The digest of a file's contents; or nothing if there is no such file.
function(_smartest_file_digest out path)
  set(digest "")
  if(EXISTS "${path}" AND NOT IS_DIRECTORY "${path}")
    if(path MATCHES "\\.(a|o|obj|lib|so|bin|elf)$")
      file(SHA256 "${path}" text)
    else()
      file(READ "${path}" text)
    endif()
    _smartest_text_digest(digest "${text}")
  endif()
  set(${out} "${digest}" PARENT_SCOPE)
endfunction()

# The digest of what a configured header includes and defines, with non-sensitive values only;
# or nothing if there is no such file.
function(_smartest_header_digest out path)
  set(${out} "" PARENT_SCOPE)
  if(NOT EXISTS "${path}" OR IS_DIRECTORY "${path}")
    return()
  endif()
  file(READ "${path}" text)
  string(REGEX REPLACE "[][;\\]" "_" text "\n${text}")
  string(REGEX MATCHALL "\n[ \t]*#[ \t]*(define|include)[ \t][^\r\n]*" lines "${text}")
  set(shape "")
  foreach(line IN LISTS lines)
    if(line MATCHES "^[^#]*#[ \t]*include.*[/\"<]([^/\"<>]+)[\">]")
      string(APPEND shape " ${CMAKE_MATCH_1}")
    elseif(line MATCHES "define[ \t]+([A-Za-z0-9_]+)(.*)")
      set(macro "${CMAKE_MATCH_1}")
      string(REGEX REPLACE "/[*/].*|[ \t()]" "" body "${CMAKE_MATCH_2}")
      _smartest_normalize_definition(kept "${macro}=${body}")
      _smartest_is_non_sensitive(is_non_sensitive "${macro}=${body}")
      if(is_non_sensitive AND NOT kept STREQUAL "" AND NOT body STREQUAL "\"\"")
        string(APPEND shape " ${macro}=${body}")
      elseif(NOT kept STREQUAL "")
        string(APPEND shape " ${macro}")
      endif()
    endif()
  endforeach()
  _smartest_text_digest(digest "${shape}")
  set(${out} "${digest}" PARENT_SCOPE)
endfunction()

# Which of the classes that can break an image show in `flags`, a command-line fragment.
function(_smartest_get_option_classes out flags)
  set(pattern_lto " -flto")
  set(pattern_gc-sections "-gc-sections|-icf=| -f(function|data)-sections")
  set(pattern_layout ",--(sort-|relax)| -Wl,-O| -mrelax| -malign-data")
  set(classes "")
  foreach(class IN ITEMS lto gc-sections layout)
    if(" ${flags}" MATCHES "${pattern_${class}}")
      list(APPEND classes ${class})
    endif()
  endforeach()
  set(${out} "${classes}" PARENT_SCOPE)
endfunction()
