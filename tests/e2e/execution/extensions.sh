#!/bin/bash
# An instruction that Unicorn lacks is interpreted correctly, or ends the run with a reason.
# shellcheck source=tests/e2e/execution.bash
. "$(dirname "$0")/../execution.bash"

while read -r name base extended accesses; do
  build_baseline "extensions/$name" "$base"
  processor=$extended
  compare_candidate
  assert_result ".mismatch + .unsupported_reason + .limit == \"\" and .accesses >= $accesses"
  build_baseline "extensions/$name" "$extended"
  compare_candidate -O1
  assert_result ".mismatch + .unsupported_reason + .limit == \"\" and .stack_before > 0"
done <<'END'
risc_v rv32imac_zicsr rv32ima_zce_zba_zbb_zbs_zbkb_zicond 2450
thumb cortex-m3 cortex-m55 540
END

# The candidate has not passed if it stops where the baseline continues.
while read -r processor encoding category _; do
  build_baseline extensions/unsupported "$processor"
  compare_candidate -DENCODING="$encoding"
  assert_result ".unsupported_reason | test(\"^main executes .*$category.* not implement\")"
done <<'END'
rv32imac_zicsr 0xb842 unidentified cm.push without Zcmp in the ISA string
rv32emc_zicsr_xwchc 0x2188 XwchC qk.c.lbu
rv32ima_zca_zclsd_zicsr 0x6002 Zclsd c.ldsp
rv32imc_zfinx 0x10b57553 Zfinx fmul.s
rv32imac_zicsr 0x00013503 extension ld of Zilsd
rv32imac_zicsr 0x00d00073 extension wrs.nto
rv32imac_zicsr 0x0045200f extension cbo.zero
rv32imac_zicsr 0xc2202573 vector csrr vlenb
rv32imac_zicsr 0x0040000b vendor th.ipush
cortex-m55 0x4784 security blxns
cortex-m55 0xe89f8003 security clrm
cortex-m55 0xea5001cf MVE lsll
cortex-m55 0xef220844 MVE vadd.i32
cortex-m55 0xfb61f002 authentication pacg
cortex-m33 0xee000000 CDE cx1
END
