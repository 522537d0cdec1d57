# RV32EC with picolibc, for riscv64-unknown-elf-gcc or Clang, whichever
# CMAKE_C_COMPILER names.
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR riscv)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
set(MACHINE -march=rv32ec -mabi=ilp32e)
set(PICOLIBC /usr/lib/picolibc/riscv64-unknown-elf)

execute_process(
  COMMAND riscv64-unknown-elf-gcc ${MACHINE} -print-libgcc-file-name
  OUTPUT_VARIABLE libgcc
  OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
list(JOIN MACHINE " " CMAKE_C_FLAGS_INIT)
string(APPEND CMAKE_C_FLAGS_INIT " -isystem ${PICOLIBC}/include")
set(CMAKE_C_STANDARD_LIBRARIES_INIT
    "${PICOLIBC}/lib/rv32e/ilp32e/libc.a ${libgcc}")
# No start-up code sets gp, which relaxed accesses would use.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-nostdlib -Wl,--no-relax")
if(CMAKE_C_COMPILER MATCHES clang)
  set(CMAKE_C_COMPILER_TARGET riscv32-unknown-elf)
endif()
