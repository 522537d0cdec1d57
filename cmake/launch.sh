#!/bin/sh
# Written by Smartest, format 1. A compiler launcher for what flags alone cannot say:
#   sh launch.sh [<launcher>...] <compiler> <argument>...
# These directives among the arguments control it. Without them it only runs the command.
#
# -DSMARTEST_PASSES=Oz,f.gvn,l.licm                 Clang runs these LLVM passes and no others.
#   Oz is default<Oz>. The letter before a name is the pass's kind: m for module, c for call graph,
#   f for function, l for loop with MemorySSA, n for loop without. name+a+b stands for name<a;b>.
#   From LLVM 23, opt has no Os or Oz: O2 keeps to size in the functions that Clang marks for it.
# -DSMARTEST_FUNCTION_<name>=no-ivopts,no-gcse      GCC gives the C function <name> these -f options.
# -DSMARTEST_INLINE_<name>=noinline                 It gives it this attribute, or always_inline.
# -DSMARTEST_DIRECTIVES_V2                          The optimize attribute keeps every override of
#   the back end. V1, the default, keeps only those that correct code depends on.
#
#   sh launch.sh --list-attributes <preprocessed file>   prints the output of list_attributes.
set -f

source='' object='' passes='' functions='' llvm_options='' inherited='' compiler='' previous=''
inlining='' is_instrumented='' has_stack_usage='' has_no_builtins='' has_strict_x=''
directive_format=1

read_argument() {
  case $previous in
    -c) source=$1 ;;
    -o) object=$1 ;;
    -mllvm) [ "$1" = -Xclang ] && return; llvm_options="$llvm_options $1" ;;
  esac
  previous=$1
  case $1 in
    -DSMARTEST_PASSES=*) passes=${1#*=} ;;
    -DSMARTEST_FUNCTION_*=?*) functions="$functions ${1#-DSMARTEST_FUNCTION_}" ;;
    -DSMARTEST_INLINE_*=?*) inlining="$inlining ${1#-DSMARTEST_INLINE_}" ;;
    -DSMARTEST_DIRECTIVES_V*) directive_format=${1##*V} ;;
    -mllvm=*) llvm_options="$llvm_options ${1#*=}" ;;
    -fstack-usage) has_stack_usage=yes ;;
    -fsanitize* | -fprofile-* | --coverage | -finstrument-function* | -pg) is_instrumented=yes ;;
    -ffreestanding | -fno-hosted | -fno-builtin) has_no_builtins=yes ;;
    -fno-freestanding | -fhosted | -fbuiltin) has_no_builtins='' ;;
    -mstrict-X) has_strict_x=yes ;;
    -mno-strict-X) has_strict_x='' ;;
    -f*[!a-z0-9=-]*) ;;
    -f*) inherited="$inherited,${1#-f}" ;;
    -*) ;;
    *clang*) [ -z "$compiler" ] && compiler=$1 ;;
  esac
}

# The relevant arguments contain no spaces or quotes, so a response file is split at white space.
read_response_file() {
  while read -r line || [ -n "$line" ]; do
    for word in $line; do
      word=${word#[\"\']}
      read_argument "${word%[\"\']}"
    done
  done <"$1"
}

# rerun <keep|drop> <input> <output> <command>...
# Runs the command on another input and output, keeping or dropping its dependency file.
rerun() {
  dependencies=$1 input=$2 output=$3 skip=''
  shift 3
  for word do
    shift
    if [ -n "$skip" ]; then
      skip=''
      continue
    fi
    case $dependencies:$word in
      *:-c | *:-o | drop:-MF | drop:-MT) skip=yes ;;
      drop:-MD | drop:-MMD | drop:-MP) ;;
      *) set -- "$@" "$word" ;;
    esac
  done
  "$@" -o "$output" -c "$input"
}

# Sets $opt to the one that belongs to the compiler: bitcode is specific to an LLVM version.
find_opt() {
  opt=$(readlink -f "$compiler")
  case ${opt##*/} in clang*) opt=${opt%/*}/opt ;; *) opt='' ;; esac
  [ -x "$opt" ] && return
  opt=$("$@" -print-resource-dir)
  opt=${opt%/lib*/clang/*}/bin/opt
  [ -x "$opt" ] && return
  echo "Smartest: $source is tuned with LLVM passes, which needs $opt." \
    "Install this Clang's LLVM tools (Debian: llvm-<version>)." >&2
  exit 1
}

# make_pipeline [level]
# Sets $pipeline to $passes as opt spells them, with the given level in place of Os and Oz.
make_pipeline() {
  pipeline='' IFS=,
  for token in $passes; do
    case ${1:+replace}:$token in replace:O[sz] | replace:*+O[sz]) token=${token%O?}$1 ;; esac
    pass=${token#?.}
    case $pass in *+*) pass="${pass%%+*}<${pass#*+}>" ;; esac
    while [ "${pass#*+}" != "$pass" ]; do pass="${pass%%+*};${pass#*+}"; done
    case $token in
      O[0-3sz]) pass="default<$token>" ;;
      c.*) pass="cgscc($pass)" ;;
      f.*) pass="function($pass)" ;;
      l.*) pass="function(loop-mssa($pass))" ;;
      n.*) pass="function(loop($pass))" ;;
    esac
    pipeline="$pipeline$pass,"
  done
  unset IFS
  # Code may rely on always_inline, whatever the sequence.
  pipeline="${pipeline}always-inline,verify"
}

run_opt() {
  # shellcheck disable=SC2086 # Each option is a word.
  "$opt" $llvm_options -passes="$pipeline" -o "$object.bc" <"$object.in.bc"
}

# Asks opt about size levels only after a failure, which saves a process in most compiles.
run_passes() {
  make_pipeline
  if diagnostics=$(run_opt 2>&1); then
    [ -z "$diagnostics" ] || printf '%s\n' "$diagnostics" >&2
    return 0
  fi
  "$opt" -passes='default<Oz>' -disable-output </dev/null 2>/dev/null || make_pipeline O2
  run_opt
}

# Without debug information, Clang's .su file names the file that it read.
restore_name_in_stack_usage() {
  usage=''
  while IFS= read -r line; do
    case $line in "$1"*) line=$source${line#"$1"} ;; esac
    usage="$usage$line
"
  done <"$2"
  printf %s "$usage" >"$2"
}

compile_with_passes() {
  find_opt "$@"
  trap 'rm -f "$object.in.bc" "$object.bc"' EXIT
  set -- "$@" -Qunused-arguments -Xclang -disable-llvm-passes
  rerun keep "$source" "$object.in.bc" "$@" -emit-llvm || exit
  run_passes || {
    echo "Smartest: the tuned passes fail on $source. Tune again, or set SMARTEST_MODE=off." >&2
    exit 1
  }
  rerun drop "$object.bc" "$object" "$@" -x ir || exit
  if [ -n "$has_stack_usage" ] && [ -f "${object%.*}.su" ]; then
    restore_name_in_stack_usage "$object.bc" "${object%.*}.su"
  fi
}

# list_attributes <preprocessed file>
# Prints the identifiers of each declaration with an attribute that a directive would replace or
# contradict: optimize:<name> for optimize, naked, copy and #pragma GCC optimize, and inline:<name>
# for an inlining attribute. Prints "pragma" if an optimize or target pragma is active at the end.
list_attributes() {
  LC_ALL=C awk '
    function has_attribute(names, suffix) {
      return text ~ /__attribute|\[ *\[/ && (" " text " ") ~ ("[ ,:(](__)?(" names ")(__)? *" suffix)
    }
    function end_declaration(   kind, count, identifiers, i) {
      if ((depth == 0 && pragmas ~ /optimize/) || has_attribute("optimize|copy", "[(]") ||
          has_attribute("naked", "[],)(]")) kind = "optimize:"
      else if (has_attribute("noinline|always_inline|noipa", "[],)(]")) kind = "inline:"
      if (kind != "") count = split(text, identifiers, /[^A-Za-z0-9_$\\\200-\377]+/)
      for (i = 1; i <= count; i++) if (!printed[kind identifiers[i]]++) print kind identifiers[i]
      text = ""
    }
    /^[ \t]*#/ {
      if (/pragma +GCC +optimize/) pragmas = pragmas " optimize"
      else if (/pragma +GCC +target/) pragmas = pragmas " target"
      else if (/pragma +GCC +reset_options/) pragmas = ""
      else if (/pragma +GCC +push_options/) stack[++stack_size] = pragmas
      else if (/pragma +GCC +pop_options/ && stack_size > 0) pragmas = stack[stack_size--]
      next
    }
    {
      # Removes strings, character constants and numbers with digit separators.
      gsub(/"([^"\\]|\\.)*"|(u8)?\047([^\047\\]|\\.)*\047|[0-9][0-9A-Za-z]*(\047[0-9A-Za-z]+)+/, "")
      gsub(/[\t\r]/, " ")
      gsub(/[;{}]/, "\n&\n")
      token_count = split($0, tokens, "\n")
      for (t = 1; t <= token_count; t++) {
        if (tokens[t] !~ /^[;{}]$/) {
          # A long initializer would make concatenation quadratic.
          if (depth > 0 && length(text) > 4096 && text !~ /__attribute|\[ *\[/) text = ""
          text = text " " tokens[t]
          continue
        }
        # A declaration continues after the body of a type that it defines.
        if (depth == 0) prefix = text ~ / (struct|union|enum) *[A-Za-z0-9_]* *$/ ? text : ""
        end_declaration()
        if (tokens[t] == "{") depth++
        if (tokens[t] == "}" && depth > 0 && --depth == 0) text = prefix
      }
    }
    END { if (pragmas != "") print "pragma" }
  ' <"$1"
}

# The optimize attribute resets each option to the default of the -O level, which discards what the
# back end and the C front end turned off. Sets $overrides to the options that restore that state,
# and $required_overrides to those among them that a directive must not reverse.
find_overrides() {
  overrides='' required_overrides=,no-ipa-ra option=''
  option_states=$(
    export LC_ALL=C
    rerun drop /dev/null "$object" "$@" -fsyntax-only -x c -Q --help=optimizers 2>/dev/null
  )
  for word in $option_states; do
    case $option:$word in
      # Thumb-1 epilogues clobber registers that this analysis takes to be preserved.
      '-fipa-ra:[enabled]') required_overrides='' ;;
      -f*':[disabled]')
        case ${option#-f} in
          shrink-wrap | shrink-wrap-separate | schedule-insns | schedule-insns2 | caller-saves | \
            omit-frame-pointer | reorder-blocks-and-partition | optimize-sibling-calls | \
            delayed-branch | move-loop-invariants | gcse | ipa-icf-variables)
            [ "$directive_format" = 1 ] || overrides="$overrides,no-${option#-f}" ;;
        esac ;;
    esac
    option=$word
  done
  # With few address registers, an AVR cannot always reload what is saved around a call.
  [ -z "$has_strict_x" ] || required_overrides="$required_overrides,no-caller-saves"
  # This pass would call memset, perhaps from memset itself.
  case $has_no_builtins:$inherited, in
    :* | *,tree-loop-distribute-patterns,*) ;;
    *) required_overrides="$required_overrides,no-tree-loop-distribute-patterns" ;;
  esac
}

# Preprocessed text keeps the source's name and lines, which a file that included it would not.
# Before version 12, GCC forgets the command line's -f options in such a function, so they are
# repeated; those that cannot be given to a function are ignored.
preprocess_and_redeclare() {
  rerun keep "$source" "$object.i" "$@" -E || return
  attributes=$(list_attributes "$object.i") || return
  # shellcheck disable=SC2086 # Joins the lines.
  attributes=" $(printf '%s ' $attributes)"
  # A pragma that is still active would apply to the redeclarations.
  case $attributes in *' pragma '*) return 0 ;; esac
  [ -z "$functions" ] || find_overrides "$@"
  {
    printf '#pragma GCC diagnostic ignored "-W%s"\n' attributes redundant-decls deprecated-declarations
    for entry in $functions; do
      name=${entry%%=*} options="$inherited$overrides,${entry#*=}$required_overrides"
      case $attributes in *" optimize:$name "*) continue ;; esac
      echo "extern __typeof__($name) $name __attribute__((__optimize__(\"${options#,}\")));"
    done
    for entry in $inlining; do
      name=${entry%%=*}
      case $attributes in *" optimize:$name "* | *" inline:$name "*) continue ;; esac
      echo "extern __typeof__($name) $name __attribute__((__${entry#*=}__));"
    done
  } >>"$object.i"
}

compile_with_attributes() {
  trap 'rm -f "$object.i"' EXIT
  diagnostics=$(preprocess_and_redeclare "$@" 2>&1 &&
    rerun drop "$object.i" "$object" "$@" -x cpp-output 2>&1) && [ -z "$diagnostics" ] && return
  # Expanded macros and lost comments draw warnings of their own, so report those of the plain command.
  "$@" || exit
  rerun drop "$object.i" "$object" "$@" -x cpp-output -w 2>/dev/null && return
  echo "Smartest: a tuned function of $source is gone, so none has its options. Tune again." >&2
  "$@" -w
}

if [ "${1:-}" = --list-attributes ]; then
  list_attributes "$2"
  exit
fi
case $* in *-DSMARTEST_* | *@*) ;; *) exec "$@" ;; esac
for argument do
  case $argument in
    @*) [ -f "${argument#@}" ] && read_response_file "${argument#@}" ;;
    *) read_argument "$argument" ;;
  esac
done
trap 'exit 130' HUP INT TERM

if [ -z "$source" ] || [ -z "$object" ] || [ -n "$is_instrumented" ]; then
  exec "$@"  # A custom pipeline would omit the instrumentation passes.
elif [ -n "$passes" ]; then
  compile_with_passes "$@"
elif [ -n "$functions$inlining" ]; then
  compile_with_attributes "$@"
else
  exec "$@"
fi
