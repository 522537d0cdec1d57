// One model behind the closing summary, report.json and report.html.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/files.h"
#include "validate/static_checker.h"

namespace smartest {

struct Report {
  struct Symbol {
    std::string name;  // Mangled, clones folded in. Empty for bytes that no symbol covers.
    Sizes before;
    Sizes after;
  };
  // The files' symbols add up to the image: a last file with no name holds prebuilt libraries
  // and what the linker adds.
  struct File {
    std::string target;
    std::string name;
    Arguments flags;
    std::string remark;  // Why it was left alone, or tuned in another scope.
    std::vector<Symbol> symbols;
  };
  struct FlagSaving {
    std::string flag;
    std::string file;  // Empty for a flag of the whole image.
    double worth = 0;  // What the cost rises by when this flag alone is removed.
  };
  struct Point {
    int builds = 0;
    double cost = 0;
  };
  struct RejectedOption {
    std::string flags;
    std::string file;  // Empty for a flag of the whole image.
    std::string reason;
    std::optional<std::int64_t> cost;  // The bytes given up, if they were measured.
    std::string remedy;                // What would make the flags pass.
    std::string check;  // The failed check's stable name, such as "stack-depth". May be empty.
  };
  struct ClassEstimate {
    std::string name;
    std::int64_t bytes = 0;  // What allowing it saves.
    std::string remark;      // On what terms, such as "with fault_in_c kept".
  };
  // The reference flags: what an expert would try first with the classes allowed.
  struct ReferenceFlags {
    std::string flags;           // Such as "-flto".
    std::optional<Sizes> sizes;  // No value if it does not link.
    std::string broken;          // A sentence on why it cannot be used; empty if it can.
  };
  // The bytes of stack on the deepest call path from a root: reset, a handler or a task.
  struct StackDepth {
    std::string root;
    std::int64_t before = 0;
    std::int64_t after = 0;
    std::string remark;  // Such as why this is only a lower bound.
  };
  // Differential emulation of the baseline and the tuned image.
  struct Execution {
    std::string why_not_run;     // If this is not empty, the rest is.
    std::int64_t bytes_run = 0;  // Of the tuned code.
    std::int64_t bytes_in_all = 0;
    std::vector<std::string> functions_not_run;
    int scenarios = 0;
    std::int64_t instructions_before = 0, instructions_after = 0;
    std::int64_t stack_before = 0, stack_after = 0;  // The most bytes used.
    std::string remark;                              // What limited the coverage.
  };
  struct Tradeoff {
    std::int64_t flash = 0;
    double cost = 0;
    bool chosen = false;
  };
  struct Measured {
    double baseline = 0;  // Seconds, or the unit of the MEASURE command.
    double tuned = 0;
    bool timed = false;
    std::vector<Tradeoff> front;
  };
  struct Fit {
    std::int64_t over_before = 0;
    std::int64_t over_after = 0;  // 0: it fits.
    std::string regions;
  };

  // Where the project refers to a symbol of a prebuilt library.
  struct Call {
    std::string caller;  // A function or variable, or "the link's -u".
    std::string place;   // "src/log.c:12"; empty without debug information.
  };
  // A library's symbol that the project refers to.
  struct Import {
    std::string symbol;
    std::vector<Call> calls;  // The first few.
    std::int64_t call_count = 0;
    Sizes freed;  // The libraries' bytes that would go if all these calls went.
  };
  struct Member {
    std::string name;
    Sizes sizes;
    std::vector<std::string>
        chain;            // The shortest path of references from the project's own function.
    std::string place;    // Of the chain's first call.
    Sizes freed;          // That of the import at which the chain enters the libraries.
    bool shared = false;  // It is needed without that import too.
  };
  struct Library {
    std::string name;             // An archive, or a prebuilt object that is its own only member.
    std::vector<Member> members;  // The largest first.
  };
  // A change that alters what the program does, and so is never applied.
  struct Advice {
    std::string cause;  // A short fixed name, such as "float-printf".
    std::string title;
    std::string remedy;
    Sizes saved;
    std::string relink;  // How `saved` was measured; empty if it is an estimate from references.
    std::vector<std::string> chain;
    std::string place;
  };
  // What `own` and the members leave of the image is the linker's: padding, stubs and tables.
  struct Libraries {
    Sizes own;  // The input sections of the project's sources.
    // Each list has the largest first.
    std::vector<Library> linked;
    std::vector<Import> imports;
    std::vector<Advice> advice;
  };

  std::string target, variant, compiler, strategy, scope, objective;
  std::string tuning_file;  // Where the result was written, for the summary.
  std::vector<std::string> allow;
  int budget = 0;
  std::uint64_t seed = 1;

  bool searched = true;  // Otherwise it describes a built target, and `tuned` is `baseline`.
  std::string search_skipped_reason;  // Why a tuning run searched no file; otherwise empty.
  Sizes baseline, tuned;
  std::optional<Sizes> plain_os;
  std::optional<ReferenceFlags> recipe;  // Only when a class that has one is allowed.
  std::optional<Fit> fit;                // Only when the baseline overflows its memory.
  std::optional<Measured> measured;      // Only with MEASURE.
  Arguments link_flags;
  std::vector<File> files;
  std::optional<Libraries> libraries;  // Only for a linked target.
  std::vector<FlagSaving> worth;
  std::vector<Point> curve;              // The best cost so far, as the search estimated it.
  std::optional<double> surrogate_rmse;  // Out of bag, for the sum over the searches' forests.
  std::vector<FrameGrowth> grown_frames;
  std::vector<StackDepth> stack_depths;
  std::optional<Execution> execution;  // No value where emulation does not apply, as on a host.
  std::vector<RejectedOption> refusals;
  std::vector<ClassEstimate> classes_off;
  std::vector<std::string> notes;  // Announcements and advice, each a sentence.

  std::int64_t compiles = 0, links = 0;  // As really run.
  std::int64_t search_compiles = 0;      // The part of `compiles` that the budget paid for.
  std::int64_t cache_hits = 0;
  std::int64_t failed_candidates = 0;
  int test_runs = 0;
  double seconds = 0;
  double compiler_seconds = 0;  // Summed over all compiles and links.
  double cpu_seconds = 0;       // Of the tuner and all that it started; 0 if unknown.
};

// Writes report.json and report.html.
void write_report(const fs::path& directory, const Report& report);
// Accepts UTF-8, or UTF-16 with a byte-order mark. Throws an Error that says what else the file is.
Report read_report(const fs::path& json_file);
// Whether `contents` begins as a JSON object in one of those encodings.
bool starts_as_json_object(std::string_view contents);

std::string format_report_json(const Report& report);
std::string format_report_html(const Report& report);  // One page that needs no other file.
// Names the page, if told the directory that write_report was given.
std::string format_summary(const Report& report, const fs::path& directory = {});

}  // namespace smartest
