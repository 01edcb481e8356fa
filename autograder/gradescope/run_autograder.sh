#!/usr/bin/env bash
# Gradescope runs this as root for each upload. Its output is shown to instructors only.
root=/autograder
results=$root/results
chmod go-rwx "$root"

# These results stand if Python cannot even start. It replaces them as it gets further.
mkdir -p "$results"
cp "$root/source/first-results.json" "$results/.first" && mv "$results/.first" "$results/results.json"

(
  # Should memory run out, the kernel is to kill our processes and spare Gradescope's harness.
  echo 1000 >/proc/self/oom_score_adj
  exec timeout --signal KILL @DEADLINE@ \
    /opt/regcourse/bin/python -I -u -X utf8 -m autograder.gradescope.container grade "$root"
) || echo "The grader ended with status $?. 137 means that it ran out of time or memory."
exit 0
