# Makes the targets smartest-<target>, smartest and smartest-verify once the project has been read.

# Why `target` cannot be tuned in this build tree; or nothing.
function(_smartest_get_unsupported_reason out target)
  set(unsupported_reason "")
  get_property(directory TARGET "${target}" PROPERTY SOURCE_DIR)
  set(compilers "")
  foreach(language IN ITEMS C CXX)
    get_directory_property(id DIRECTORY "${directory}" DEFINITION CMAKE_${language}_COMPILER_ID)
    list(APPEND compilers ${id})
  endforeach()
  if(NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux")
    set(unsupported_reason "the tuner runs on Linux, and this host is ${CMAKE_HOST_SYSTEM_NAME}")
  elseif(NOT CMAKE_GENERATOR MATCHES "^(Ninja|Ninja Multi-Config|Unix Makefiles)$")
    set(unsupported_reason "it needs the generator Ninja, Ninja Multi-Config or Unix Makefiles")
  elseif(NOT compilers MATCHES "(^|;)(GNU|Clang)(;|$)")
    set(unsupported_reason "it needs GCC or Clang for C or C++, and the compiler is '${compilers}'")
  elseif(WIN32 OR APPLE OR CYGWIN OR EMSCRIPTEN)
    set(unsupported_reason "it measures ELF files, and this build is for ${CMAKE_SYSTEM_NAME}")
  endif()
  set(${out} "${unsupported_reason}" PARENT_SCOPE)
endfunction()

# A tuner on PATH, if it has the version of this module.
function(_smartest_find_matching_tuner out)
  get_property(version GLOBAL PROPERTY _SMARTEST_VERSION)
  find_program(_smartest_on_path smartest NO_CACHE NO_CMAKE_FIND_ROOT_PATH)
  set(${out} "" PARENT_SCOPE)
  if(_smartest_on_path)
    execute_process(COMMAND "${_smartest_on_path}" --version OUTPUT_VARIABLE answer ERROR_QUIET)
    string(REGEX MATCH "[0-9]+(\\.[0-9]+)+" answer "${answer}")
    if(answer STREQUAL "${version}")
      set(${out} "${_smartest_on_path}" PARENT_SCOPE)
    endif()
  endif()
endfunction()

# The tuner that the user named, else an installed one; or nothing.
function(_smartest_find_installed_tuner out)
  get_property(tuner GLOBAL PROPERTY _SMARTEST_INSTALLED_TUNER)
  if(NOT "${SMARTEST_EXECUTABLE}" STREQUAL "")
    set(tuner "${SMARTEST_EXECUTABLE}")
    if(tuner MATCHES "/")
      _smartest_get_path_variable(tuner SMARTEST_EXECUTABLE "")
    endif()
  elseif(NOT tuner)
    _smartest_find_matching_tuner(tuner)
  endif()
  set(${out} "${tuner}" PARENT_SCOPE)
endfunction()

# Where there is a tuner, defines what flags.cmake calls for each tuning that it applies. Without
# one, flags.cmake refuses changed inputs by itself.
function(_smartest_define_link_check)
  _smartest_find_installed_tuner(tuner)
  if(NOT tuner OR NOT CMAKE_HOST_SYSTEM_NAME STREQUAL "Linux"
     OR NOT CMAKE_GENERATOR MATCHES "^(Ninja|Ninja Multi-Config|Unix Makefiles)$")
    return()
  endif()
  set_property(GLOBAL PROPERTY _SMARTEST_CHECKER "${tuner}")
  # Validates the image after the link of `target`, before its POST_BUILD steps.
  function(_smartest_check_after_link target config)
    get_property(tuner GLOBAL PROPERTY _SMARTEST_CHECKER)
    set(check "${tuner}" check --inside-build -B "${CMAKE_BINARY_DIR}" --target "${target}")
    if(NOT config STREQUAL "")
      list(APPEND check --config "${config}")
    endif()
    # An empty launcher would be run as "", so other configurations get one that does nothing.
    _smartest_only_if(check 1 "${check};--")
    set(check "${check}$<$<NOT:$<CONFIG:${config}>>:env>")
    foreach(property IN ITEMS C_LINKER_LAUNCHER CXX_LINKER_LAUNCHER)
      get_property(own TARGET "${target}" PROPERTY ${property})
      set_property(TARGET "${target}" PROPERTY ${property} "${check}" ${own})
    endforeach()
  endfunction()
endfunction()

# An installed tuner, else one that _smartest_host_build makes.
function(_smartest_find_tuner out)
  _smartest_find_installed_tuner(tuner)
  if(NOT tuner)
    cmake_path(GET CMAKE_CURRENT_FUNCTION_LIST_DIR PARENT_PATH cmake_dir)
    set(host_dir "${CMAKE_BINARY_DIR}/CMakeFiles/smartest-host")
    set(tuner "${host_dir}/bin/smartest")
    add_custom_target(
      _smartest_host_build
      COMMAND "${CMAKE_COMMAND}" "-DHOST_DIR=${host_dir}" -P "${cmake_dir}/BuildTuner.cmake"
      COMMENT "Building the Smartest tuner for this host"
      USES_TERMINAL VERBATIM)
  endif()
  set(${out} "${tuner}" PARENT_SCOPE)
endfunction()

# Makes the target `name`, which runs the tuner's `action` on `targets`.
function(_smartest_add_target name action targets)
  set(command "${tuner}" ${action} -B "${CMAKE_BINARY_DIR}" --config "$<CONFIG>" --inside-build)
  list(JOIN targets ", " names)
  foreach(target IN LISTS targets)
    _smartest_get_unsupported_reason(unsupported_reason "${target}")
    if(unsupported_reason)
      add_custom_target(
        ${name}
        COMMAND "${CMAKE_COMMAND}" -E echo
                "Smartest cannot ${action} ${target}: ${unsupported_reason}."
        COMMAND "${CMAKE_COMMAND}" -E false
        COMMENT "Smartest: ${action} ${names}"
        VERBATIM)
      return()
    endif()
    list(APPEND command --target "${target}")
  endforeach()
  add_custom_target(
    ${name}
    COMMAND ${command}
    COMMENT "Smartest: ${action} ${names}"
    USES_TERMINAL VERBATIM)
  if(TARGET _smartest_host_build)
    add_dependencies(${name} _smartest_host_build)
  endif()
endfunction()

# Applies the tunings, and arranges for the first one to be noticed when it is written.
function(_smartest_include_tunings)
  _smartest_get_output_directory(directory)
  _smartest_watch(flags_file "${directory}" flags.cmake)
  _smartest_get_mode(mode)
  get_property(already_read GLOBAL PROPERTY _SMARTEST_TUNINGS_DIR SET)
  if(flags_file)
    _smartest_include_flags("${directory}")
  elseif(mode STREQUAL "require" AND NOT already_read)
    message(FATAL_ERROR "Smartest: SMARTEST_MODE is require, but there is no tuning in "
                        "${directory}. Configure with -DSMARTEST_MODE=auto and build the target "
                        "smartest.")
  elseif(NOT already_read)
    message(STATUS "Smartest: no tuning yet, so 0 files got flags. Build the target smartest.")
  endif()
endfunction()

# Runs once, when every target has all its settings.
function(_smartest_finish)
  get_property(calls GLOBAL PROPERTY _SMARTEST_CALLS)
  set(tuned_targets "")
  foreach(call IN LISTS calls)
    _smartest_resolve_target(${call} target)
    _smartest_write_settings(${call} "${target}")
    list(APPEND tuned_targets "${target}")
  endforeach()

  _smartest_include_tunings()
  if(CMAKE_BINARY_DIR MATCHES "[#<>]")
    message(WARNING "Smartest: CMake allows no custom target in a build directory whose path has "
                    "'${CMAKE_MATCH_0}'. Use another directory, or run `smartest tune` yourself.")
    return()
  endif()

  _smartest_find_tuner(tuner)
  foreach(target IN LISTS tuned_targets)
    _smartest_add_target("smartest-${target}" tune "${target}")
  endforeach()
  _smartest_add_target(smartest tune "${tuned_targets}")
  _smartest_add_target(smartest-verify verify "${tuned_targets}")
endfunction()
