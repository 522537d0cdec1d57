#pragma once

#include <stdbool.h>

bool self_test(void);  // Says what failed.
