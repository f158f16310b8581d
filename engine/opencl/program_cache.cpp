#include "engine/opencl/program_cache.h"

#include "engine/core/error.h"
#include "engine/core/files.h"

#include <fmt/core.h>

#include <optional>

namespace weedscope::opencl {
namespace {

// Without -w, some drivers print a count of warnings to standard error.
constexpr const char* buildOptions = "-cl-std=CL1.2 -w";

std::string keyOf(const cl::Device& device, const std::string& source)
{
    const cl::Platform platform(device.getInfo<CL_DEVICE_PLATFORM>());
    return contentHash(fmt::format("{}\n{}\n{}\n{}\n{}\n{}", platform.getInfo<CL_PLATFORM_VERSION>(),
                                   device.getInfo<CL_DEVICE_NAME>(), device.getInfo<CL_DEVICE_VERSION>(),
                                   device.getInfo<CL_DRIVER_VERSION>(), buildOptions, source));
}

// A file is the hash of a binary, then the binary: a driver may crash on one that is damaged.
std::optional<cl::Program> load(const cl::Context& context, const cl::Device& device, const std::filesystem::path& file)
try {
    const std::string bytes = readFile(file, 1024 * mebibyte);
    const std::string_view binary = std::string_view(bytes).substr(std::min(bytes.size(), contentHash("").size()));
    if (!bytes.starts_with(contentHash(binary)))
        return std::nullopt;
    cl::Program program(context, {device}, cl::Program::Binaries(1, {binary.begin(), binary.end()}));
    program.build(buildOptions);
    return program;
} catch (const FileError&) {
    return std::nullopt;
} catch (const cl::Error&) {
    return std::nullopt;
}

bool store(const cl::Program& program, const std::filesystem::path& file)
try {
    std::error_code failure;
    std::filesystem::create_directories(file.parent_path(), failure);
    if (failure)
        return false;
    const std::vector<unsigned char> bytes = program.getInfo<CL_PROGRAM_BINARIES>().at(0);
    const std::string binary(bytes.begin(), bytes.end());
    replaceFile(file, contentHash(binary) + binary);
    return true;
} catch (const FileError&) {
    return false;
} catch (const cl::Error&) {
    return false;
}

cl::Program compile(const cl::Context& context, const cl::Device& device, const std::string& source)
{
    cl::Program program(context, source);
    try {
        program.build(buildOptions);
    } catch (const cl::Error& error) {
        throw Error(fmt::format("{}: {}\n{}", device.getInfo<CL_DEVICE_NAME>(), describe(error),
                                program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device).substr(0, 2000)));
    }
    return program;
}

} // namespace

cl::Program buildProgram(const cl::Context& context, const cl::Device& device, const std::string& source,
                         const std::filesystem::path& cacheFolder)
{
    if (cacheFolder.empty())
        return compile(context, device, source);
    const std::filesystem::path file = cacheFolder / (keyOf(device, source) + ".bin");
    if (const std::optional<cl::Program> cached = load(context, device, file))
        return *cached;
    cl::Program program = compile(context, device, source);
    store(program, file);
    return program;
}

} // namespace weedscope::opencl
