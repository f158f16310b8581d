#include "engine/opencl/source.h"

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

// A file comes once for each kernel that uses it, so OWN gives its functions different names each time. The numbers
// are padded, because Oclgrind counts the local memory of step10 for step1 too.
std::string textOf(const KernelForm& form, std::size_t number)
{
    std::string text = fmt::format("#define OWN(name) name##{:05}\n", number);
    for (const auto& [name, value] : form.macros)
        text += fmt::format("#define {} {}\n", name, value);
    for (const std::string& file : form.files)
        text += kernelFile(file);
    for (const auto& [name, value] : form.macros)
        text += fmt::format("#undef {}\n", name);
    return text + "#undef OWN\n";
}

} // namespace

Source sourceOf(const Plan& plan)
{
    Source source{fmt::format("#define LANES {}\n{}", plan.lanes, kernelFile("vectors")), {}};
    for (const Step& step : plan.steps) {
        const std::size_t number = std::ranges::find(plan.steps, step.form, &Step::form) - plan.steps.begin();
        if (number == source.kernelNames.size())
            source.text += textOf(step.form, number);
        source.kernelNames.push_back(fmt::format("step{:05}", number));
    }
    return source;
}

} // namespace weedscope::opencl
