# Bare-metal Cortex-M3 with Clang and lld, and no C library. Programs run on QEMU's lm3s6965evb.
include("${CMAKE_CURRENT_LIST_DIR}/cortex-m3.cmake")

set(CMAKE_C_COMPILER clang)
set(CMAKE_CXX_COMPILER clang++)
set(CMAKE_ASM_COMPILER clang)
foreach(language IN ITEMS C CXX ASM)
  set(CMAKE_${language}_COMPILER_TARGET thumbv7m-none-eabi)
  set(CMAKE_${language}_FLAGS_INIT -mcpu=cortex-m3)
endforeach()
set(CMAKE_EXE_LINKER_FLAGS_INIT "-nostdlib -fuse-ld=lld")
