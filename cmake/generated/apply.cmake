# Gives the flags of the loaded tuning to its targets. Source options are used because they alone
# come last on the command line, keep their repeats, and appear in no export.

# Notes something that is skipped. SMARTEST_MODE decides what comes of it.
function(_smartest_report_skipped sentence)
  set_property(GLOBAL APPEND_STRING PROPERTY _SMARTEST_SKIPPED " ${sentence}\n")
endfunction()

# Notes `what` has changed since the loaded tuning was made, and a `sentence` for the user.
function(_smartest_report_change what sentence)
  set_property(GLOBAL APPEND PROPERTY _SMARTEST_CHANGES "${what}")
  _smartest_report_skipped("${sentence}")
endfunction()

# The first few of `names`, for a message.
function(_smartest_format_names out names)
  list(LENGTH names count)
  list(SUBLIST names 0 5 shown)
  list(JOIN shown ", " shown)
  if(count GREATER 5)
    string(APPEND shown ", ... (${count} in all)")
  endif()
  set(${out} "${shown}" PARENT_SCOPE)
endfunction()

# Notes that the files in `names` are in a `state` such as new or gone.
function(_smartest_report_skipped_files target state names)
  if(NOT names STREQUAL "")
    _smartest_format_names(shown "${names}")
    _smartest_report_change("${shown}"
                            "${state} in ${target} since ${smartest_target} was tuned: ${shown}")
  endif()
endfunction()

# Adds a line to the record by which the tuner tells these flags from the project's own.
function(_smartest_record_applied line)
  string(TOLOWER "${smartest_config}" config)
  _smartest_get_work_directory(work_dir)
  set(record "${work_dir}/applied-${config}.txt")
  if(NOT EXISTS "${record}")
    file(WRITE "${record}" "format\t1\n")
  endif()
  file(APPEND "${record}" "${line}\n")
endfunction()

# A generator expression that gives exactly `text` where `condition` holds in the tuned config.
function(_smartest_only_if out condition text)
  string(ASCII 1 opening)
  string(REPLACE "$<" "${opening}" text "${text}")
  string(REPLACE ">" "$<ANGLE-R>" text "${text}")
  string(REPLACE "${opening}" "$<1:$><" text "${text}")
  set(${out} "$<$<AND:$<CONFIG:${smartest_config}>,${condition}>:${text}>" PARENT_SCOPE)
endfunction()

# Puts launch.sh in front of the project's own compiler launcher.
function(_smartest_use_launcher target)
  get_property(directory GLOBAL PROPERTY _SMARTEST_TUNINGS_DIR)
  _smartest_get_work_directory(work_dir)
  set(launcher "${work_dir}/launch.sh")
  # It has this other name in a directory where launch.sh is the user's own.
  set(original "${directory}/smartest-launch.sh")
  if(NOT EXISTS "${original}")
    set(original "${directory}/launch.sh")
  endif()
  # A copy, because sh cannot read the file if a checkout gave it CRLF line ends.
  _smartest_read_dependency(script "${original}")
  string(REPLACE "\r" "" script "${script}")
  file(WRITE "${launcher}" "${script}")
  foreach(property IN ITEMS C_COMPILER_LAUNCHER CXX_COMPILER_LAUNCHER)
    get_property(own TARGET "${target}" PROPERTY ${property})
    if(NOT launcher IN_LIST own)
      set_property(TARGET "${target}" PROPERTY ${property} sh "${launcher}" ${own})
    endif()
  endforeach()
endfunction()

# Clang's bitcode needs -flto in every link that takes it, also in one that was added since.
function(_smartest_share_lto library flags)
  if(smartest_compiler_id STREQUAL "Clang" AND NOT library STREQUAL smartest_target
     AND flags MATCHES "(^|[ ;])-flto" AND NOT flags MATCHES "-ffat-lto-objects")
    _smartest_only_if(option "$<NOT:$<STREQUAL:$<TARGET_PROPERTY:NAME>,${smartest_target}>>" -flto)
    set_property(TARGET "${library}" APPEND PROPERTY INTERFACE_LINK_OPTIONS
                                                     "$<BUILD_INTERFACE:${option}>")
  endif()
endfunction()

# Has archives made with the compiler's own ar and ranlib, since a plain ar may be unable to index
# LTO objects. Directories that have ended can be reached only through the cache, so this holds for
# every archive of the project; the compiler's tools treat other objects as the plain ones do.
function(_smartest_use_compilers_archiver)
  foreach(language IN ITEMS C CXX)
    set(prefix CMAKE_${language})
    set(rule "${${prefix}_ARCHIVE_CREATE};${${prefix}_ARCHIVE_FINISH}")
    if(${prefix}_COMPILER_AR AND ${prefix}_COMPILER_RANLIB AND rule MATCHES "<CMAKE_AR>"
       AND NOT ${prefix}_COMPILER_AR STREQUAL CMAKE_AR
       AND NOT DEFINED ${prefix}_CREATE_STATIC_LIBRARY)
      string(REPLACE "<CMAKE_AR>" "\"${${prefix}_COMPILER_AR}\"" rule "${rule}")
      string(REPLACE "<CMAKE_RANLIB>" "\"${${prefix}_COMPILER_RANLIB}\"" rule "${rule}")
      if(CMAKE_GENERATOR MATCHES "Ninja")
        list(PREPEND rule "\"${CMAKE_COMMAND}\" -E rm -f <TARGET>")
      endif()
      set(${prefix}_CREATE_STATIC_LIBRARY "${rule}" CACHE INTERNAL "Set by Smartest")
    endif()
  endforeach()
endfunction()

# Undoes that, for a tuning that no longer needs it.
function(_smartest_reset_archiver)
  foreach(name IN ITEMS CMAKE_C_CREATE_STATIC_LIBRARY CMAKE_CXX_CREATE_STATIC_LIBRARY)
    get_property(origin CACHE ${name} PROPERTY HELPSTRING)
    if(origin STREQUAL "Set by Smartest")
      unset(${name} CACHE)
    endif()
  endforeach()
endfunction()

# Gives `options` to `file` in `target`. The file only looks them up in the target that compiles
# it, so that the work stays linear when many tuned targets share a file.
function(_smartest_add_source_options target file options)
  string(MD5 key "${file}")
  set_property(TARGET "${target}" APPEND PROPERTY _SMARTEST_FLAGS_${key} "${options}")
  set(source SOURCE "${file}" TARGET_DIRECTORY "${target}")
  get_property(present ${source} PROPERTY COMPILE_OPTIONS)
  if(NOT present MATCHES "_SMARTEST_FLAGS_${key}")
    set_property(${source} APPEND
                 PROPERTY COMPILE_OPTIONS "$<GENEX_EVAL:$<TARGET_PROPERTY:_SMARTEST_FLAGS_${key}>>")
  endif()
endfunction()

# Sets `skip_reason` to why `files`, which the tuning knows as `name`, must not get the flags
# `words`; or to nothing. Sets `condition` to what CMake must evaluate when it generates.
function(_smartest_check_precedence target name files words)
  cmake_path(GET name FILENAME file_name)
  _smartest_is_excluded(is_excluded "${name}" "${files};${batch.${file_name}}")
  _smartest_get_language(language "${name}")
  _smartest_get_file_settings("${target}" "${files}")
  _smartest_get_known_flags(own "${options}" "${flags}")
  _smartest_find_new_conflict(conflict "${words}" "${words.${language}}" "${own}")
  set(skip_reason "${conflict}" PARENT_SCOPE)
  if(is_excluded OR target IN_LIST excluded_targets)
    set(skip_reason excluded PARENT_SCOPE)
  endif()

  set(computed "${computed_options}")
  if("${options}${flags}" MATCHES "\\$<")
    string(MD5 key "${files}")
    set_property(TARGET "${target}" PROPERTY _SMARTEST_OWN_${key} "${options};${flags}")
    string(APPEND computed "$<SEMICOLON>$<GENEX_EVAL:$<TARGET_PROPERTY:_SMARTEST_OWN_${key}>>")
  endif()
  set(condition 1)
  if(NOT computed STREQUAL "")
    _smartest_make_conflict_condition(condition "${words}" "${computed}")
  endif()
  set(condition "${condition}" PARENT_SCOPE)
endfunction()

# An expression for the options of `target` if any of them is computed; or nothing.
function(_smartest_get_computed_options out target)
  _smartest_get_used_targets(used "${target}" SURE)
  _smartest_get_properties(own "${target}" COMPILE_OPTIONS COMPILE_FLAGS)
  _smartest_get_properties(inherited "${used}" INTERFACE_COMPILE_OPTIONS)
  set(${out} "" PARENT_SCOPE)
  if("${own}${inherited}" MATCHES "\\$<")
    set_property(TARGET "${target}" PROPERTY _SMARTEST_OWN_OPTIONS "${own};${inherited}")
    set(${out} "$<GENEX_EVAL:$<TARGET_PROPERTY:_SMARTEST_OWN_OPTIONS>>" PARENT_SCOPE)
  endif()
endfunction()

# Those of `sure_files` that `target` compiles alone and that the caller does not know.
function(_smartest_find_new_files out target)
  set(new "")
  list(FILTER sure_files EXCLUDE REGEX "\\.(h|hh|hpp|hxx|inc|inl|ld|rule)$")
  foreach(file IN LISTS sure_files)
    if(NOT DEFINED "known.${file}")
      _smartest_get_compile_mode(how "${target}" "${file}")
      if(how STREQUAL "alone")
        cmake_path(RELATIVE_PATH file BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
        list(APPEND new "${file}")
      endif()
    endif()
  endforeach()
  set(${out} "${new}" PARENT_SCOPE)
endfunction()

# Gives the files of `target` their flags, and adds the number of those files to `count`.
function(_smartest_apply_to_files target)
  _smartest_find_sources("${target}")
  foreach(file IN LISTS possible_files)
    cmake_path(GET file FILENAME file_name)
    list(APPEND "files_called.${file_name}" "${file}")
  endforeach()
  if(NOT excluded_sources STREQUAL "")
    _smartest_find_batches("${target}" possible_files)
  endif()
  _smartest_get_target_flags("${target}")
  _smartest_get_file_set_options("${target}")
  _smartest_get_computed_options(computed_options "${target}")

  set(gone "")
  set(left "")
  foreach(name flags IN ZIP_LISTS names.${target} flags.${target})
    _smartest_locate_source(files "${target}" "${name}")
    string(STRIP "${flags}" flags)
    foreach(file IN LISTS files)
      set(known.${file} TRUE)
    endforeach()
    if(files STREQUAL "")
      list(APPEND gone "${name}")
    elseif(NOT flags STREQUAL "")
      separate_arguments(words UNIX_COMMAND "${flags}")
      _smartest_check_precedence("${target}" "${name}" "${files}" "${words}")
      if(NOT skip_reason STREQUAL "")
        list(APPEND left "${name} (${skip_reason})")
        continue()
      endif()
      _smartest_only_if(options "${condition}" "${words}")
      if(mode STREQUAL "require" AND NOT condition STREQUAL "1")
        # An expression that CMake does not know is the only way to stop it while it generates.
        string(APPEND options "$<$<AND:$<CONFIG:${smartest_config}>,$<NOT:${condition}>>:"
               "$<Smartest. The project has a new flag that the tuning of ${smartest_target} "
               "would override. Tune again>>")
      endif()
      foreach(file IN LISTS files)
        _smartest_add_source_options("${target}" "${file}" "${options}")
        _smartest_record_applied("source\t${target}\t${file}\t${flags}")
      endforeach()
      math(EXPR count "${count} + 1")
    endif()
  endforeach()
  set(count ${count} PARENT_SCOPE)

  _smartest_find_new_files(new "${target}")
  _smartest_report_skipped_files("${target}" "Files that are gone" "${gone}")
  _smartest_report_skipped_files("${target}" "Files that are new" "${new}")
  _smartest_report_skipped_files("${target}" "Files left alone for a new flag or exclusion"
                                 "${left}")
endfunction()

# Applies the loaded tuning, which is from the directory `variant`.
function(_smartest_apply variant)
  set(count 0)
  string(TOLOWER "${smartest_config}" config)
  _smartest_read_exclusions()
  foreach(target IN LISTS tuned_targets)
    get_property(owner GLOBAL PROPERTY "_SMARTEST_OWNER_${config}_${target}")
    _smartest_is_built_here(exists "${target}")
    if(NOT exists)
      _smartest_report_change("${target}"
                              "The library ${target} is gone since ${smartest_target} was tuned.")
    elseif(owner AND NOT owner STREQUAL smartest_target)
      _smartest_report_change(
        "${target}" "The library ${target} is now tuned with ${owner}, not ${smartest_target}.")
    else()
      set_property(GLOBAL PROPERTY "_SMARTEST_OWNER_${config}_${target}" "${smartest_target}")
      _smartest_apply_to_files("${target}")
      _smartest_share_lto("${target}" "${flags.${target}}")
      if(flags.${target} MATCHES " -flto" AND NOT target STREQUAL smartest_target)
        _smartest_use_compilers_archiver()
      endif()
      if(flags.${target} MATCHES "-DSMARTEST_")
        _smartest_use_launcher("${target}")
      endif()
    endif()
  endforeach()
  _smartest_only_if(options 1 "SHELL:${smartest_link_flags}")
  foreach(target IN LISTS smartest_earlier_links smartest_target)
    if(TARGET "${target}" AND NOT smartest_link_flags STREQUAL "")
      set_property(TARGET "${target}" APPEND PROPERTY LINK_OPTIONS "${options}")
      _smartest_record_applied("link\t${target}\t${smartest_link_flags}")
    endif()
  endforeach()
  _smartest_record_applied("variant\t${smartest_target}\t${variant}")
  set(files files)
  if(count EQUAL 1)
    set(files file)
  endif()
  message(STATUS "Smartest: ${smartest_target}: ${count} ${files} got flags from ${variant}")
endfunction()
