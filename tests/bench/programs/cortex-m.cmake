# Cortex-M4, or the core that CPU names, with newlib, for arm-none-eabi-gcc or
# Clang, whichever CMAKE_C_COMPILER names.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(CPU
    cortex-m4
    CACHE STRING "The value of -mcpu")
set(MACHINE -mcpu=${CPU} -mthumb)

set(CMAKE_EXE_LINKER_FLAGS_INIT -nostdlib)
foreach(library IN ITEMS libc_nano.a libgcc.a)
  execute_process(
    COMMAND arm-none-eabi-gcc ${MACHINE} -print-file-name=${library}
    OUTPUT_VARIABLE path
    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
  cmake_path(GET path PARENT_PATH folder)
  string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -L${folder}")
endforeach()

foreach(language IN ITEMS C CXX)
  list(JOIN MACHINE " " CMAKE_${language}_FLAGS_INIT)
  set(CMAKE_${language}_STANDARD_LIBRARIES_INIT "-lc_nano -lgcc")
  if(CMAKE_C_COMPILER MATCHES clang)
    set(CMAKE_${language}_COMPILER_TARGET thumbv7em-none-eabi)
    string(APPEND CMAKE_${language}_FLAGS_INIT " -isystem /usr/include/newlib")
  endif()
endforeach()
