#include "engine/opencl/source.h"

#include "engine/core/files.h"

#include <fmt/core.h>

#include <algorithm>

namespace weedscope::opencl {
namespace {

std::string_view kernelFile(const std::string& name)
{
    static const std::map<std::string, std::string_view> files = {
#include "opencl_kernels.inc"
    };
    return files.at(name);
}

// A file comes once for each kernel that uses it, so OWN gives its functions different names each time.
std::string textOf(const KernelForm& form, const std::string& suffix)
{
    std::string text = fmt::format("#define OWN(name) name##{}\n", suffix);
    for (const auto& [name, value] : form.macros)
        text += fmt::format("#define {} {}\n", name, value);
    for (const std::string& file : form.files)
        text += kernelFile(file);
    for (const auto& [name, value] : form.macros)
        text += fmt::format("#undef {}\n", name);
    return text + "#undef OWN\n";
}

Source markedSource(const Plan& plan, const std::string& mark)
{
    Source source{fmt::format("// Kernels that weedscope wrote for one model.\n#define LANES {}\n{}{}", plan.lanes,
                              kernelFile("vectors"), plan.isTasks ? kernelFile("task") : ""),
                  {}};
    for (const Step& step : plan.steps) {
        const std::size_t number = std::ranges::find(plan.steps, step.form, &Step::form) - plan.steps.begin();
        // Padded, because Oclgrind counts the local memory of step10 for step1 too.
        const std::string suffix = fmt::format("{:05}{}", number, mark);
        if (number == source.kernelNames.size())
            source.text += textOf(step.form, suffix);
        source.kernelNames.push_back("step" + suffix);
    }
    return source;
}

} // namespace

Source sourceOf(const Plan& plan)
{
    const Source plain = markedSource(plan, "");
    // Tasks are compiled elsewhere. A hash in their names tells which source a binary came from, and takes no logic.
    return plan.isTasks ? markedSource(plan, "_" + contentHash(plain.text).substr(0, 12)) : plain;
}

} // namespace weedscope::opencl
