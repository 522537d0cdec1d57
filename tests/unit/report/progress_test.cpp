#include "report/progress.h"

#include <doctest/doctest.h>
#include <pty.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "support/text.h"

using namespace smartest;

namespace {

// Plays a short run into one descriptor and returns what came out of the other.
std::string progress_through(int reader, int writer) {
  std::FILE* out = fdopen(writer, "w");
  {
    Progress progress("firmware", out);
    progress.start_stage("searching", 200);
    progress.set_best_cost(1000, 950, "bytes");
    for (int step = 0; step < 250; ++step) progress.advance();
    progress.print_line("a note");
  }
  std::fclose(out);
  std::string text;
  std::array<char, 256> block{};
  for (ssize_t count = 0; (count = read(reader, block.data(), block.size())) > 0;) {
    text.append(block.data(), count);
  }
  close(reader);
  return text;
}

std::string progress_on_terminal(unsigned short columns) {
  int reader = 0;
  int writer = 0;
  const winsize size{24, columns};
  REQUIRE(openpty(&reader, &writer, nullptr, nullptr, &size) == 0);
  setenv("TERM", "xterm", 1);
  return progress_through(reader, writer);
}

}  // namespace

TEST_CASE("a pipe gets a plain line for each tenth") {
  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  const std::string text = progress_through(ends[0], ends[1]);
  CHECK(text.find_first_of("\r\x1b") == std::string::npos);
  CHECK(split(text, "\n").size() == 12);
  CHECK(text.contains("firmware: searching 200/200, best 950 bytes (-5.0%)"));
}

TEST_CASE("a terminal gets one line that fits it and is cleared at the end") {
  setenv("NO_COLOR", "1", 1);
  const std::string text = progress_on_terminal(30);
  CHECK(split(text, "\n").size() == 2);
  CHECK(text.ends_with("\r\x1b[K"));
  for (const auto& line : split(replace_all(text, "\x1b[K", ""), "\r\n")) {
    CHECK(line.size() < 30);
    CHECK_FALSE(line.contains("\x1b"));
  }
  unsetenv("NO_COLOR");
  CHECK(progress_on_terminal(80).contains("\x1b[1mfirmware\x1b[0m"));
}
