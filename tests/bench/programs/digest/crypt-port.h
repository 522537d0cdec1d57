// Stands in for the header that libxcrypt's configure script completes.
#pragma once

#include <stdint.h>
#include <string.h>

#define INCLUDE_md5crypt 1
#define INCLUDE_nt 1
#define INCLUDE_sha1crypt 1
#define MIN_SIZE(count) static count
