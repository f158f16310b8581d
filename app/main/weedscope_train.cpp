#include "app/console/arguments.h"
#include "app/console/console.h"
#include "app/console/thread_limit.h"
#include "app/train/train.h"

#include <dlfcn.h>
#include <malloc.h>

namespace {

using namespace weedscope;

void addOptions(CLI::App& program, TrainOptions& options)
{
    const auto add = [&](const char* name, auto& value, const char* text, const char* help) {
        return program.add_option(name, value, help)->option_text(text);
    };
    const auto oneOf = [](const std::vector<std::string>& words) { return CLI::IsMember(words, CLI::ignore_case); };
    add("DATA", options.data, " ",
        "A folder of class folders, a CSV of file names and labels, or a project with reviews")
        ->required();
    add("--out", options.out, "FILE", "The ONNX file to write")->required();
    console::addImagesOption(program, options.images);
    add("--from", options.from, "MODEL", "Fine-tune this model; or start --arch from a .safetensors file");
    add("--arch", options.architecture, "NAME", "A bundled architecture, or a JSON file (default: deepweeds)");
    add("--size", options.side, "PX", "The side of the network's input (default: the architecture's)")
        ->check(CLI::Range(training::smallestSide, training::largestSide));
    add("--preprocess", options.preprocessing, "HOW", "field, ipt or fipt (default: the architecture's)")
        ->transform(oneOf({"field", "ipt", "fipt"}));
    add("--epochs", options.epochs, "N", "Passes over the photos (default: the architecture's)")
        ->check(CLI::Range(1, 100000));
    add("--teacher", options.teacher, "MODEL", "Also learn the answers of this model");
    add("--strangers", options.strangers, "DIR", "Pictures of anything else, of which the model is to be unsure");
    add("--validation", options.validationShare, "SHARE", "The share of each class to set aside (default: 0.1)")
        ->check(CLI::Range(0.01, 0.5));
    add("--split", options.split, "HOW",
        "What stays on one side: moments (default), hours, or random for single photos")
        ->transform(oneOf({"moments", "hours", "random"}));
    add("--compare", options.compare, "MODEL",
        "Score it on the same validation photos (default: that of --from, or deepweeds), or none");
    add("--device", options.device, "NAME", "auto (default), cpu or cuda")->transform(oneOf({"auto", "cpu", "cuda"}));
    add("--memory", options.memoryGibibytes, "GIB", "A batch that needs more is taken in parts (default: 4)")
        ->check(CLI::Range(0.001, 4096.0));
    add("--seed", options.seed, "N", "Chooses the split, the first weights and the crops (default: 1)");
    add("--checkpoint", options.checkpoint, "FILE", "Where to save as it goes (default: FILE.checkpoint)");
    add("--credit", options.credit, "TEXT", "Whose photos and labels these are; kept in the model");
    program.add_flag("--progress", options.printsProgress, "Also print lines of JSON with the stage and the time left");
    console::addThreadsOption(program, options.threads);
    console::addFormatOption(program, options.format);
    console::addExamples(program,
                         {"weedscope train by-species/ --from deepweeds --out mine.onnx",
                          "weedscope train paddock.weedscope --from deepweeds --out mine.onnx",
                          "weedscope train labels.csv --images photos/ --arch vgg16-binary --size 64 --out vgg.onnx"});
}

} // namespace

int main(int argc, char** argv)
{
    // Each step frees and takes the same large buffers; handing them back to the system would fault every page again.
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
    // Where LibTorch multiplies with OpenBLAS, that has threads of its own, which would fight LibTorch's for the cores.
    if (void* setThreads = ::dlsym(RTLD_DEFAULT, "openblas_set_num_threads"))
        reinterpret_cast<void (*)(int)>(setThreads)(1);

    return console::run([&] {
        TrainOptions options;
        CLI::App program("Train a network on labelled photos. If it is stopped, the same command resumes it.",
                         "weedscope train");
        addOptions(program, options);
        if (const std::optional<int> code = console::parse(program, argc, argv))
            return *code;
        const ThreadLimit limit(options.threads);
        return train(options);
    });
}
