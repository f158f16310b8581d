#include "engine/core/descriptor.h"
#include "engine/core/error.h"
#include "engine/core/text.h"
#include "engine/video/v4l2.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstring>

namespace weedscope {
namespace video {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view busPrefix = "v4l2:";
constexpr const char* unplugged = "the camera is not plugged in";

class SystemNode : public V4l2Node {
public:
    explicit SystemNode(const fs::path& file) : m_file(::open(file.c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC | O_NOCTTY))
    {
        if (m_file.number() >= 0)
            return;
        if (errno == EACCES)
            throw Error("you may not use the camera: join the group \"video\" and log in again");
        throw Error(errno == ENOENT || errno == ENODEV || errno == ENXIO ? unplugged : systemReason());
    }

    ~SystemNode() override
    {
        for (const auto& [memory, length] : m_maps)
            ::munmap(memory, length);
    }

    int control(unsigned long request, void* argument) override
    {
        while (::ioctl(m_file.number(), request, argument) != 0)
            if (errno != EINTR)
                return errno;
        return 0;
    }

    const char* map(const v4l2_buffer& buffer) override
    {
        void* memory = ::mmap(nullptr, buffer.length, PROT_READ, MAP_SHARED, m_file.number(), buffer.m.offset);
        if (memory == MAP_FAILED)
            throw Error("the camera's memory cannot be read: " + systemReason());
        m_maps.emplace_back(memory, buffer.length);
        return static_cast<const char*>(memory);
    }

    void wait(std::chrono::milliseconds limit) override
    {
        pollfd ready{m_file.number(), POLLIN, 0};
        // A driver in trouble answers at once, and must not make us spin.
        if (::poll(&ready, 1, static_cast<int>(limit.count())) > 0 && (ready.revents & POLLIN) == 0)
            ::poll(nullptr, 0, static_cast<int>(limit.count()));
    }

private:
    Descriptor m_file;
    std::vector<std::pair<void*, std::size_t>> m_maps;
};

/// Nothing for a node that captures no video, such as the one for metadata that a USB camera adds.
std::optional<v4l2_capability> captureAbility(V4l2Node& node)
{
    v4l2_capability ability{};
    if (node.control(VIDIOC_QUERYCAP, &ability) != 0)
        return std::nullopt;
    const std::uint32_t own =
        (ability.capabilities & V4L2_CAP_DEVICE_CAPS) != 0 ? ability.device_caps : ability.capabilities;
    // A codec's node both takes and gives video.
    const bool captures = (own & (V4L2_CAP_VIDEO_CAPTURE | V4L2_CAP_VIDEO_M2M)) == V4L2_CAP_VIDEO_CAPTURE;
    return captures ? std::optional(ability) : std::nullopt;
}

std::string textOf(const auto& field)
{
    const auto* letters = reinterpret_cast<const char*>(field);
    return validUtf8({letters, ::strnlen(letters, sizeof field)});
}

/// With video2 before video10.
std::vector<fs::path> entriesOf(const fs::path& folder)
{
    std::error_code absent;
    std::vector<fs::path> entries(fs::directory_iterator(folder, absent), {});
    std::ranges::sort(entries, {}, [](const fs::path& path) { return std::pair(path.native().size(), path); });
    return entries;
}

std::string linkTo(const fs::path& node, const fs::path& folder)
{
    for (const fs::path& link : entriesOf(folder))
        if (std::error_code dangling; fs::equivalent(link, node, dangling))
            return link;
    return {};
}

/// With ids that need no udev.
std::vector<CameraListing> listByBus(const V4l2& system)
{
    std::vector<CameraListing> cameras;
    for (const fs::path& node : entriesOf(system.devices)) {
        if (!node.filename().string().starts_with("video"))
            continue;
        try {
            if (const std::optional<v4l2_capability> ability = captureAbility(*system.open(node))) {
                const std::string bus = std::string(busPrefix) + textOf(ability->bus_info) + '#';
                const auto earlier =
                    std::ranges::count_if(cameras, [&](auto& each) { return each.id.starts_with(bus); });
                cameras.push_back({bus + std::to_string(earlier), textOf(ability->card), node});
            }
        } catch (const Error& error) {
            cameras.push_back({node, node.filename(), node, error.what()});
        }
    }
    return cameras;
}

} // namespace

V4l2 systemV4l2()
{
    return {"/dev", [](const fs::path& file) { return std::make_unique<SystemNode>(file); }};
}

bool namesCamera(std::string_view address)
{
    return address.starts_with("/dev/video") || address.starts_with("/dev/v4l/") || address.starts_with(busPrefix);
}

std::vector<CameraListing> listCameras(const V4l2& system)
{
    std::vector<CameraListing> cameras = listByBus(system);
    for (CameraListing& camera : cameras) {
        // Cheap cameras of one make share a serial number, and the link goes to whichever came last. Sockets differ.
        const bool hasTwin = std::ranges::count(cameras, camera.name, &CameraListing::name) > 1;
        std::string link = hasTwin ? "" : linkTo(camera.node, system.devices / "v4l/by-id");
        if (link.empty())
            link = linkTo(camera.node, system.devices / "v4l/by-path");
        if (!link.empty())
            camera.id = link;
    }
    return cameras;
}

std::unique_ptr<V4l2Node> openCaptureNode(const V4l2& system, const std::string& id)
{
    fs::path file = id;
    if (id.starts_with(busPrefix)) {
        const std::vector<CameraListing> cameras = listByBus(system);
        const auto camera = std::ranges::find(cameras, id, &CameraListing::id);
        if (camera == cameras.end())
            throw Error(unplugged);
        file = camera->node;
    }
    std::unique_ptr<V4l2Node> node = system.open(file);
    if (!captureAbility(*node))
        throw Error("this device does not capture video");
    return node;
}

} // namespace video

std::vector<CameraListing> listCameras()
{
    return video::listCameras(video::systemV4l2());
}

} // namespace weedscope
