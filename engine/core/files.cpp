#include "engine/core/files.h"

#include "engine/core/descriptor.h"
#include "engine/core/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

namespace weedscope {
namespace {

bool writeAll(int descriptor, std::string_view bytes)
{
    while (!bytes.empty()) {
        const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
        if (written < 0)
            return false;
        bytes.remove_prefix(written);
    }
    return ::fsync(descriptor) == 0;
}

} // namespace

FileStamp stampOf(const std::filesystem::path& file)
{
    struct stat status{};
    return ::stat(file.c_str(), &status) == 0 ? FileStamp{status.st_size, status.st_mtime} : FileStamp();
}

bool isThere(const std::filesystem::path& path)
{
    return ::access(path.c_str(), F_OK) == 0;
}

std::filesystem::path programFolder()
{
    return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

std::string readFile(const std::filesystem::path& file, std::size_t limit)
{
    // Without O_NONBLOCK, opening a named pipe would wait for ever.
    const Descriptor input(::open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status{};
    if (input.number() < 0 || ::fstat(input.number(), &status) != 0)
        throw FileError(file, systemReason());
    if (!S_ISREG(status.st_mode))
        throw FileError(file, S_ISDIR(status.st_mode) ? "this is a folder, not a file" : "this is not a regular file");
    if (static_cast<std::uintmax_t>(status.st_size) > limit)
        throw FileError(file, fmt::format("the file is larger than the limit of {} MiB", limit / mebibyte));

    std::string bytes(status.st_size, '\0');
    for (std::size_t filled = 0; filled < bytes.size();) {
        const ssize_t count = ::read(input.number(), &bytes[filled], bytes.size() - filled);
        if (count <= 0)
            throw FileError(file, count < 0 ? systemReason() : "the file shrank while it was read");
        filled += count;
    }
    return bytes;
}

void replaceFile(const std::filesystem::path& file, std::string_view bytes)
{
    const std::string partial = fmt::format("{}.{}.partial", file.string(), ::getpid());
    const Descriptor output(::open(partial.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (output.number() < 0 || !writeAll(output.number(), bytes) || ::rename(partial.c_str(), file.c_str()) != 0) {
        const std::string reason = systemReason();
        ::unlink(partial.c_str());
        throw FileError(file, "cannot be written: " + reason);
    }
}

void syncFile(const std::filesystem::path& file)
{
    const Descriptor written(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    if (written.number() < 0 || ::fsync(written.number()) != 0)
        throw FileError(file, "cannot be written: " + systemReason());
}

std::string contentHash(std::string_view bytes)
{
    const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
    return fmt::format("{:016x}{:016x}", hash.high64, hash.low64);
}

} // namespace weedscope
