#include "report/advice.h"

#include <algorithm>
#include <array>
#include <format>
#include <set>
#include <utility>

#include "report/breakdown.h"
#include "report/newlib_nano.h"
#include "report/wording.h"
#include "toolchain/link_command.h"

namespace smartest {
namespace {

using Referrers = LinkGraph::Referrers;

// Each list of symbols is a space-separated list of globs.
struct Cause {
  const char* name;
  const char* title;
  const char* remedy;
  // The saving is what is freed without the references of `referrers` to `symbols`.
  Referrers referrers;
  const char* symbols;
  const char* required_symbols = "";  // The image must define one of these.
  // A relink measures the saving without these arguments (libraries, or symbols of -u), or with
  // `symbols` defined as the user's stubs would define them.
  const char* removed_arguments = "";
  bool is_stubbed = false;
  // The imports that `remedy` removes. The advice names any other that leads to `symbols`.
  const char* covered_imports = "*";
};

// Symbols are those of newlib, avr-libc, libgcc, compiler-rt and libstdc++.
constexpr Cause known_causes[] = {
    {"float-printf", "printf of floating-point numbers",
     "print scaled integers, and link a printf that has no %f", Referrers::all,
     "_printf_float _dtoa_r _ldtoa_r __ftoa_engine", "*printf*", "_printf_float -lprintf_flt",
     false, "*printf*"},
    {"float-scanf", "scanf of floating-point numbers",
     "read integers, and link a scanf that has no %f", Referrers::project, "_scanf_float vfscanf",
     "_scanf_float conv_flt", "_scanf_float -lscanf_flt"},
    {"stdio", "the C library's stdio", "use a small printf of your own, and write to the device",
     Referrers::project,
     "*printf *printf_[rP] *printf_chk *scanf _printf_float _scanf_float puts putchar putc fputs "
     "fputc fwrite fread fflush fgets getchar getc fopen fclose setvbuf setbuf perror"},
    {"assert", "assert's message", "define __assert_func yourself; the library's uses fprintf",
     Referrers::all, "__assert_func", "", "", true},
    {"malloc", "malloc", "use static buffers or a pool", Referrers::project,
     "malloc free calloc realloc memalign aligned_alloc strdup strndup _Znw* _Zna* _Zdl* _Zda*"},
    {"double", "double arithmetic in software",
     "write 1.0f and call sinf, and find the rest with -Wdouble-promotion", Referrers::project,
     "__aeabi_d[!i]* __aeabi_cd* __aeabi_*2d __*df[23] __*dfs[if]* __*dfdi __float*df "
     "sin cos tan sincos asin acos atan atan2 sinh cosh tanh exp exp2 log log2 log10 pow sqrt cbrt "
     "hypot fmod floor ceil round lround trunc fabs strtod atof",
     "__aeabi_dadd __aeabi_dmul __aeabi_ddiv __adddf3 __muldf3 __divdf3"},
    {"division-64", "64-bit division", "divide in 32 bits, or by a power of two",
     Referrers::project,
     "__aeabi_ldivmod __aeabi_uldivmod __divdi3 __udivdi3 __moddi3 __umoddi3 __divmoddi4 "
     "__udivmoddi4 lldiv"},
    {"exceptions", "C++ exceptions and unwinding",
     "remove any throw and catch, and compile with -fno-exceptions", Referrers::all,
     "__cxa_throw __cxa_rethrow __cxa_*_exception __cxa_*_catch __cxa_*_cleanup __cxa_call_* "
     "__g??_personality_* _Unwind_* __aeabi_unwind_cpp_pr? _ZSt*__throw_*",
     "__gxx_personality_* __aeabi_unwind_cpp_pr?", "", false,
     "__cxa_throw __cxa_rethrow __cxa_*_exception __cxa_*_catch __cxa_*_cleanup __cxa_call_* "
     "__cxa_get_exception_ptr __g??_personality_* _Unwind_Resume"},
    {"terminate", "the demangler in std::terminate's message",
     "define __gnu_cxx::__verbose_terminate_handler yourself", Referrers::all,
     "_ZN9__gnu_cxx27__verbose_terminate_handlerEv", "", "", true},
    {"static-destructors", "static destructors and atexit",
     "if the program never exits, define these functions to do nothing", Referrers::project,
     "__aeabi_atexit __cxa_atexit atexit", "", "", true},
};

// Imports that the compiler generates, and that keep the unwinder linked after -fno-exceptions.
struct RuntimeFeature {
  const char* imports;
  const char* step;
};
constexpr RuntimeFeature unwinder_features[] = {
    {"_ZTVN10__cxxabiv1* _ZTI* __dynamic_cast __cxa_bad_cast __cxa_bad_typeid",
     "remove any dynamic_cast and typeid, and compile with -fno-rtti"},
    {"__cxa_guard_*", "compile with -fno-threadsafe-statics"},
    {"__aeabi_unwind_cpp_pr?", "compile with -fno-unwind-tables"},
};

struct LinkVariant {
  std::string description;  // "without -u _printf_float"
  Arguments command;
};

// Removes libraries, and symbols along with the -u that names them. No value if there are none.
std::optional<LinkVariant> remove_link_arguments(const Arguments& command,
                                                 const std::vector<std::string>& arguments) {
  std::vector<std::string> pieces;
  for (const std::string& word : command) pieces.append_range(unwrap_linker_argument(word));
  std::set<std::size_t> removed_indices;
  std::set<std::string> descriptions;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    const bool is_value = i > 0 && (pieces[i - 1] == "-u" || pieces[i - 1] == "--undefined");
    for (const std::string& argument : arguments) {
      if (!std::ranges::contains(std::array{argument, "-u" + argument, "--undefined=" + argument},
                                 pieces[i]))
        continue;
      removed_indices.insert({i, is_value ? i - 1 : i});
      descriptions.insert(argument.starts_with('-') ? argument : "-u " + argument);
    }
  }
  if (removed_indices.empty()) return std::nullopt;
  std::size_t index = 0;
  const auto remove_piece = [&](const std::string& piece, bool) {
    return removed_indices.contains(index++) ? "" : piece;
  };
  return LinkVariant{"without " + join({descriptions.begin(), descriptions.end()}),
                     edit_link(command, remove_piece)};
}

// Returns whether any name matched.
bool erase_matching_names(Names& names, std::string_view globs) {
  const std::vector<std::string> patterns = split(globs, " ");
  return std::erase_if(names, [&](const auto& name) { return matches_any_glob(patterns, name); }) >
         0;
}

class AdviceCollector {
 public:
  AdviceCollector(const BinaryImage& image, const LinkGraph& graph, const Arguments& link_command,
                  const Relink& relink)
      : image_(image), graph_(graph), command_(link_command), relink_(relink) {}

  std::optional<LibraryAdvice> analyze_cause(const Cause& cause) {
    const std::vector<std::string> required = split(cause.required_symbols, " ");
    if (!required.empty() && find_defined_symbols(required).empty()) return std::nullopt;
    const std::vector<std::string> symbols = split(cause.symbols, " ");
    auto [freed, path] = graph_.compute_removal(symbols, cause.referrers);
    if (path.symbols.empty()) return std::nullopt;
    const std::optional<LinkVariant> variant =
        cause.is_stubbed ? define_stubs(symbols)
                         : remove_link_arguments(command_, split(cause.removed_arguments, " "));
    Report::Advice advice{cause.name, cause.title, format_remedy(cause, variant), freed};
    if (advice.cause == "double" && uses_fpu()) {
      advice.title += ", as the FPU has only single precision";
    }
    if (const auto saved = variant ? measure_saving(variant->command) : std::nullopt) {
      advice.saved = *saved;
      advice.relink = variant->description;
    }
    return LibraryAdvice{std::move(advice), std::move(path)};
  }

  std::optional<LibraryAdvice> analyze_newlib_nano() {
    if (!links_full_newlib()) return std::nullopt;
    const auto [flags, remedy] = find_nano_requirements(image_);
    Arguments command = command_;
    command.append_range(flags);
    const std::optional<Sizes> saved = measure_saving(command);
    if (!saved) return std::nullopt;
    return LibraryAdvice{{"newlib-nano", "the full newlib", remedy, *saved, "with " + join(flags)}};
  }

 private:
  // The cause's remedy, followed by the further steps that this image requires.
  std::string format_remedy(const Cause& cause, const std::optional<LinkVariant>& variant) const {
    const std::string_view name = cause.name;
    const std::vector<std::string> symbols = split(cause.symbols, " ");
    std::vector<std::string> steps{cause.remedy};
    if (name == "static-destructors") {
      steps[0] += ": " + format_name_list(find_defined_symbols(symbols));
    } else if (name == "float-printf" && !variant && links_full_newlib()) {
      steps[0] += ": call only iprintf, sniprintf and the like";
    }
    Arguments forced;
    for (const LinkGraph::Import& import : graph_.imports) {
      if (import.forced && matches_any_glob(symbols, import.symbol))
        forced.push_back("-u " + import.symbol);
    }
    if (!cause.is_stubbed && (variant || !forced.empty())) {
      steps.push_back("link " + (variant ? variant->description : "without " + join(forced)));
    }

    Names imports = graph_.find_imports_reaching(symbols);
    if (name == "exceptions") {
      for (const auto& [globs, step] : unwinder_features) {
        if (erase_matching_names(imports, globs)) steps.emplace_back(step);
      }
    }
    erase_matching_names(imports, cause.covered_imports);
    if (!imports.empty()) steps.push_back("define or stop using " + format_name_list(imports));
    return join(steps, "; ");
  }

  bool links_full_newlib() const {
    return std::ranges::any_of(graph_.members, [](const auto& member) {
      return (member.library == "libc.a" || member.library == "libg.a") &&
             matches_any_glob({"lib_a-*", "libc_a-*"}, member.name);
    });
  }

  Names find_defined_symbols(const std::vector<std::string>& globs) const {
    Names names;
    for (const ElfFile::Symbol& symbol : image_.elf.symbols) {
      std::string name(symbol.name);
      if (symbol.section != 0 && matches_any_glob(globs, name)) names.insert(std::move(name));
    }
    return names;
  }

  // Since helpers for double are linked, an FPU that is in use has only single precision.
  bool uses_fpu() const {
    const ElfFile& elf = image_.elf;
    if (elf.machine == EM_RISCV) return (elf.machine_flags & EF_RISCV_FLOAT_ABI) != 0;
    return elf.machine == EM_ARM && ((elf.machine_flags & EF_ARM_ABI_FLOAT_HARD) != 0 ||
                                     std::ranges::contains(command_, "-mfloat-abi=softfp"));
  }

  // The image is only measured, so a stub can have any code address.
  LinkVariant define_stubs(const std::vector<std::string>& globs) const {
    LinkVariant variant{"with a stub", command_};
    for (const std::string& symbol : find_defined_symbols(globs)) {
      variant.command.push_back(std::format("-Wl,--defsym={}={:#x}", symbol, image_.elf.entry));
    }
    return variant;
  }

  // No value unless `command` links and saves flash.
  std::optional<Sizes> measure_saving(const Arguments& command) {
    if (!relink_) return std::nullopt;
    if (!std::exchange(has_relinked_, true)) unchanged_sizes_ = relink_(command_);
    if (!unchanged_sizes_) return std::nullopt;
    const std::optional<Sizes> sizes = relink_(command);
    if (!sizes || sizes->flash >= unchanged_sizes_->flash) return std::nullopt;
    return *unchanged_sizes_ - *sizes;
  }

  const BinaryImage& image_;
  const LinkGraph& graph_;
  const Arguments& command_;
  const Relink& relink_;
  bool has_relinked_ = false;
  std::optional<Sizes> unchanged_sizes_;
};

}  // namespace

std::vector<LibraryAdvice> collect_library_advice(const BinaryImage& image, const LinkGraph& graph,
                                                  const Arguments& link_command,
                                                  const Relink& relink) {
  AdviceCollector collector(image, graph, link_command, relink);
  std::vector<LibraryAdvice> collected;
  if (auto advice = collector.analyze_newlib_nano()) collected.push_back(std::move(*advice));
  for (const Cause& cause : known_causes) {
    if (auto advice = collector.analyze_cause(cause)) collected.push_back(std::move(*advice));
  }
  return collected;
}

}  // namespace smartest
