#pragma once

#include "build/executor.h"
#include "config/tuning_config.h"
#include "driver/tuning_job.h"

namespace smartest {

// Writes the lock file for `config`, and the CMake files that apply it, into `output_directory`.
void write_generated_files(const TuningJob& job, Executor& executor, const TuningConfig& config,
                           const fs::path& output_directory);

}  // namespace smartest
