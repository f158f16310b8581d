#include "app/commands/model_kernels.h"

#include "app/console/console.h"
#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/model/float_network.h"
#include "engine/opencl/aocx.h"

#include <nlohmann/json.hpp>

namespace weedscope::commands {

int modelKernels(const Options& options)
{
    using namespace console;
    // It also keeps a slip of the hand from replacing the model, or an .aocx that took hours.
    if (std::filesystem::path(options.out).extension() != ".cl")
        throw FileError(options.out, "the name must end in .cl, as Intel's compiler expects");
    const ModelFile file = openModel(options.model, options.normalisation);
    requireIntegerModel(file, "compiled for an FPGA");
    replaceFile(options.out, opencl::sourceForAocx(file.model.graph));
    const Json written = {{"file", options.out}, {"model", file.path.string()}};
    if (options.format == Format::Json)
        print(jsonText(written) + '\n');
    else if (options.format == Format::Csv)
        print(csvText(Json::array({written})));
    else
        message("wrote " + options.out + "; compile it with aoc, and give the result to --engine gpu with --aocx");
    return AllDone;
}

} // namespace weedscope::commands
