#pragma once

#include <chrono>
#include <cstdio>
#include <string>

namespace smartest {

// One live line on a terminal; in a pipe, a plain line for each stage and each tenth of it.
// For one thread at a time.
class Progress {
 public:
  explicit Progress(std::string target, std::FILE* out = stdout);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  void start_stage(const std::string& name, std::size_t steps = 0);  // 0: the length is not known.
  void advance(std::size_t steps = 1);
  // Revises the length of this stage, and says how long those after it should take.
  void set_estimate(std::size_t steps, double seconds_after);
  void set_best_cost(double baseline, double best, const std::string& unit);
  void print_line(const std::string& sentence);  // A line that stays.
  void finish();                                 // Clears the live line.

 private:
  using Clock = std::chrono::steady_clock;

  std::string format_status() const;
  void draw();
  void write_text(const std::string& text) const;

  std::string target_;
  std::FILE* out_;
  bool terminal_;
  bool colour_;
  bool drawn_ = false;
  std::string stage_;
  std::string best_;
  std::size_t steps_ = 0;
  std::size_t done_ = 0;
  Clock::time_point started_ = Clock::now();
  Clock::time_point stage_started_ = started_;
  double seconds_after_ = 0;
  Clock::time_point last_drawn_;
};

}  // namespace smartest
