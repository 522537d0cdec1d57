# What can be known of targets while configuring. Generator expressions are not evaluated yet, so
# each question has a sure answer, which ignores them, and a generous one, which takes them as true.

# Calls `command` when the top directory ends, after the calls that the project itself deferred.
function(_smartest_call_last command)
  set(twice [[cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL cmake_language DEFER]])
  cmake_language(EVAL CODE "${twice} CALL ${command})")
endfunction()

# A glob that matches only `path`.
function(_smartest_escape_glob out path)
  string(REGEX REPLACE "([[*?])" "[\\1]" glob "${path}")
  set(${out} "${glob}" PARENT_SCOPE)
endfunction()

# Lists the files that match `pattern` in `directory`, and configures again when that list changes.
function(_smartest_watch out directory pattern)
  _smartest_escape_glob(literal "${directory}")
  if(NOT directory MATCHES "\"")
    file(GLOB files CONFIGURE_DEPENDS "${literal}/${pattern}")
  else()
    # CMake does not escape the globs that it checks, so the directories' time stamps must do.
    file(GLOB files "${literal}/${pattern}")
    file(GLOB entries "${literal}/*")
    while(NOT EXISTS "${directory}")
      cmake_path(GET directory PARENT_PATH directory)
    endwhile()
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${directory}" ${entries})
  endif()
  set(${out} "${files}" PARENT_SCOPE)
endfunction()

# The text of `file`, which is empty if the file is missing or unreadable. The project is configured
# again when an existing file is rewritten.
function(_smartest_read_dependency out file)
  set(text "")
  if(EXISTS "${file}" AND NOT IS_DIRECTORY "${file}")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    # Before CMake 3.29, EXISTS tests for read permission itself.
    if(CMAKE_VERSION VERSION_LESS 3.29)
      file(READ "${file}" text)
    elseif(IS_READABLE "${file}")
      file(READ "${file}" text)
    endif()
  endif()
  set(${out} "${text}" PARENT_SCOPE)
endfunction()

# The value of the variable SMARTEST_MODE, checked and in lower case.
function(_smartest_get_mode out)
  string(STRIP "${SMARTEST_MODE}" mode)
  string(TOLOWER "${mode}" mode)
  if(mode STREQUAL "")
    set(mode auto)
  elseif(NOT mode MATCHES "^(auto|require|unchecked|off)$")
    message(FATAL_ERROR "SMARTEST_MODE is '${SMARTEST_MODE}'. "
                        "Set it to auto, require, unchecked or off.")
  endif()
  set(${out} ${mode} PARENT_SCOPE)
endfunction()

# The directory of work files. In an in-source build, <build>/smartest is the one that is committed.
function(_smartest_get_work_directory out)
  if(CMAKE_BINARY_DIR STREQUAL CMAKE_SOURCE_DIR)
    set(${out} "${CMAKE_BINARY_DIR}/CMakeFiles/smartest" PARENT_SCOPE)
  else()
    set(${out} "${CMAKE_BINARY_DIR}/smartest" PARENT_SCOPE)
  endif()
endfunction()

# Removes what an earlier configuration left for the tuner.
function(_smartest_remove_work_files pattern)
  _smartest_get_work_directory(directory)
  _smartest_escape_glob(directory "${directory}")
  # Format 1 left its record there in an in-source build too.
  _smartest_escape_glob(older "${CMAKE_BINARY_DIR}/smartest")
  file(GLOB records "${directory}/${pattern}" "${older}/${pattern}")
  if(records)
    file(REMOVE ${records})
  endif()
endfunction()

# The items of a list that hold no generator expression.
function(_smartest_filter_literal_items out items)
  string(ASCII 1 mark)
  string(REPLACE "$<" "${mark}$<" items "${items}")
  string(GENEX_STRIP "${items}" items)
  list(FILTER items EXCLUDE REGEX "${mark}")
  set(${out} "${items}" PARENT_SCOPE)
endfunction()

# The targets that `text` names, aliases resolved.
function(_smartest_find_named_targets out text)
  string(REGEX MATCHALL "[-A-Za-z0-9_.+]+(::[-A-Za-z0-9_.+]+)*" names "${text}")
  set(targets "")
  foreach(name IN LISTS names)
    if(TARGET "${name}")
      get_property(aliased TARGET "${name}" PROPERTY ALIASED_TARGET)
      if(aliased)
        set(name "${aliased}")
      endif()
      list(APPEND targets "${name}")
    endif()
  endforeach()
  set(${out} "${targets}" PARENT_SCOPE)
endfunction()

# The given properties of all `targets`, as one list.
function(_smartest_get_properties out targets)
  set(all "")
  foreach(target IN ITEMS ${targets})
    foreach(property IN LISTS ARGN)
      get_property(value TARGET "${target}" PROPERTY ${property})
      if(NOT "${value}" STREQUAL "")
        list(APPEND all "${value}")
      endif()
    endforeach()
  endforeach()
  set(${out} "${all}" PARENT_SCOPE)
endfunction()

# The targets whose usage requirements reach `target`. `certainty` is SURE or GENEROUS.
function(_smartest_get_used_targets out target certainty)
  set(used "")
  set(seen.${target} TRUE)
  _smartest_get_properties(links "${target}" LINK_LIBRARIES)
  while(NOT links STREQUAL "")
    if(certainty STREQUAL "SURE")
      _smartest_filter_literal_items(links "${links}")
      list(FILTER links EXCLUDE REGEX "^-|/")
    endif()
    _smartest_find_named_targets(libraries "${links}")
    set(found "")
    foreach(library IN LISTS libraries)
      if(NOT DEFINED seen.${library})
        set(seen.${library} TRUE)
        list(APPEND found "${library}")
      endif()
    endforeach()
    list(APPEND used ${found})
    _smartest_get_properties(links "${found}" INTERFACE_LINK_LIBRARIES
                             INTERFACE_LINK_LIBRARIES_DIRECT)
  endwhile()
  set(${out} "${used}" PARENT_SCOPE)
endfunction()

# Whether `target` links an imported target that only its own directory can see into.
function(_smartest_has_hidden_links out target used)
  _smartest_get_properties(own "${target}" LINK_LIBRARIES)
  _smartest_get_properties(inherited "${used}" INTERFACE_LINK_LIBRARIES)
  string(REGEX MATCHALL "[-A-Za-z0-9_.+]+(::[-A-Za-z0-9_.+]+)+" names "${own};${inherited}")
  set(${out} FALSE PARENT_SCOPE)
  foreach(name IN LISTS names)
    if(NOT TARGET "${name}" AND NOT name STREQUAL "Threads::Threads")
      set(${out} TRUE PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# Run at the end of the target's directory, keeps the sources that such imported targets give it.
function(_smartest_keep_inherited_sources name)
  _smartest_find_named_targets(target "${name}")
  if(target)
    _smartest_get_used_targets(used "${target}" GENEROUS)
    _smartest_get_properties(sources "${used}" INTERFACE_SOURCES)
    set_property(TARGET "${target}" PROPERTY _SMARTEST_INHERITED_SOURCES "${sources}")
  endif()
endfunction()
