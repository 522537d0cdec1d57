#include "report/progress.h"

#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <format>

#include "report/wording.h"

namespace smartest {
namespace {

constexpr auto redraw_interval = std::chrono::milliseconds(50);

std::string_view get_environment_value(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

std::size_t get_terminal_width(std::FILE* out) {
  winsize size{};
  return ioctl(fileno(out), TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

// Cuts between UTF-8 characters. One of three bytes or more may be two columns wide.
std::string truncate_to_columns(const std::string& text, std::size_t columns) {
  std::size_t used = 0;
  for (std::size_t end = 0; end < text.size(); ++end) {
    const auto byte = static_cast<unsigned char>(text[end]);
    if ((byte & 0xc0) != 0x80) used += byte >= 0xe0 ? 2 : 1;
    if (used > columns) return text.substr(0, end);
  }
  return text;
}

}  // namespace

Progress::Progress(std::string target, std::FILE* out)
    : target_(std::move(target)),
      out_(out),
      terminal_(isatty(fileno(out)) != 0 && get_environment_value("TERM") != "dumb"),
      colour_(terminal_ && get_environment_value("NO_COLOR").empty()) {}

Progress::~Progress() {
  finish();
}

void Progress::start_stage(const std::string& name, std::size_t steps) {
  stage_ = name;
  steps_ = steps;
  done_ = 0;
  stage_started_ = Clock::now();
  if (terminal_) {
    draw();
  } else {
    write_text(std::format("{}: {}\n", target_, stage_));
  }
}

void Progress::advance(std::size_t steps) {
  const std::size_t before = done_;
  done_ = steps_ == 0 ? done_ + steps : std::min(done_ + steps, steps_);
  if (terminal_) {
    if (Clock::now() - last_drawn_ >= redraw_interval) draw();
  } else if (steps_ > 0 && done_ * 10 / steps_ > before * 10 / steps_) {
    write_text(format_status() + "\n");
  }
}

void Progress::set_estimate(std::size_t steps, double seconds_after) {
  steps_ = std::max(steps, done_);
  seconds_after_ = seconds_after;
}

void Progress::set_best_cost(double baseline, double best, const std::string& unit) {
  best_ = std::format("best {} {} ({})", format_cost(best), unit,
                      format_percent_change(baseline, best));
  if (drawn_) draw();
}

void Progress::print_line(const std::string& sentence) {
  const bool was_drawn = drawn_;
  finish();
  write_text(std::format("{}: {}\n", target_, sentence));
  if (was_drawn) draw();
}

void Progress::finish() {
  if (drawn_) write_text("\r\x1b[K");
  drawn_ = false;
}

std::string Progress::format_status() const {
  std::string line = std::format("{}: {}", target_, stage_);
  if (steps_ > 0) line += std::format(" {}/{}", done_, steps_);
  if (!best_.empty()) line += ", " + best_;
  const std::chrono::duration<double> elapsed = Clock::now() - started_;
  line += ", " + format_duration(elapsed.count());
  if (done_ == 0 || done_ >= steps_) return line;
  const std::chrono::duration<double> in_stage = Clock::now() - stage_started_;
  const double left =
      in_stage.count() * static_cast<double>(steps_ - done_) / static_cast<double>(done_);
  return line + ", " + format_duration(left + seconds_after_) + " left";
}

void Progress::draw() {
  // The last column stays empty, since some terminals wrap as soon as it is written.
  std::string line = truncate_to_columns(format_status(), get_terminal_width(out_) - 1);
  if (colour_) line = "\x1b[1m" + line.insert(std::min(target_.size(), line.size()), "\x1b[0m");
  write_text("\r" + line + "\x1b[K");
  drawn_ = true;
  last_drawn_ = Clock::now();
}

void Progress::write_text(const std::string& text) const {
  std::fputs(text.c_str(), out_);
  std::fflush(out_);
}

}  // namespace smartest
