#pragma once

#include "app/library/batch_files.hpp"
#include "app/library/input_list.hpp"

namespace pixelbench::library {

/// An item for each input. An output is named after its input, unless another input has a claim to that name: one that
/// it has now, or had in a run on fewer of these inputs. So what `--skip-existing` finds under a name is that input's.
/// Names are compared without regard to case, as memory cards and network drives compare them.
std::vector<BatchItem> name_outputs(const std::vector<Input>& inputs, const BatchFiles& files, bool several_outputs,
                                    std::vector<std::string>& notes);

}  // namespace pixelbench::library
