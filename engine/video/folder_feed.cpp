#include "engine/core/descriptor.h"
#include "engine/core/device_thread.h"
#include "engine/core/error.h"
#include "engine/imaging/decoders.h"
#include "engine/imaging/photo_finder.h"
#include "engine/video/feeding.h"
#include "engine/video/pictures.h"

#include <poll.h>
#include <sys/inotify.h>

#include <algorithm>
#include <map>
#include <set>

namespace weedscope::video {
namespace {

constexpr std::chrono::milliseconds glance{50};

std::shared_ptr<const Picture> pictureIn(const std::filesystem::path& file)
{
    std::string bytes = readFile(file, photoFileLimit);
    if (!bytes.starts_with("\xFF\xD8"))
        return pictureOf(imaging::decodeBytes(bytes, [](Size full) { return full; }).image);
    // Without its end mark it may be cut short, which only decoding tells.
    if (!bytes.ends_with("\xFF\xD9"))
        imaging::decodeBytes(bytes, [](Size /*full*/) { return Size{1, 1}; });
    return jpegPicture(std::move(bytes));
}

/// The pictures that have been closed after writing or moved in, and wait their turn on the disk.
class Arrivals {
public:
    struct Arrival {
        std::string name;
        Clock::time_point time;
    };

    explicit Arrivals(const std::filesystem::path& folder) : m_events(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC))
    {
        constexpr std::uint32_t wanted = IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVE_SELF | IN_ONLYDIR;
        if (m_events.number() < 0 || ::inotify_add_watch(m_events.number(), folder.c_str(), wanted) < 0)
            throw Error("the folder cannot be watched: " + systemReason());
    }

    /// Waits a moment if none is left.
    void gather(FrameSlot& slot)
    {
        pollfd ready{m_events.number(), POLLIN, 0};
        ::poll(&ready, 1, empty() ? glance.count() : 0);
        alignas(inotify_event) std::array<char, 16384> buffer{};
        for (ssize_t count = 0; (count = ::read(m_events.number(), buffer.data(), buffer.size())) > 0;) {
            for (ssize_t at = 0; at < count;) {
                const auto& event = reinterpret_cast<const inotify_event&>(buffer[at]);
                note(event, slot);
                at += sizeof event + event.len;
            }
        }
    }

    [[nodiscard]] bool empty() const { return m_queue.empty(); }
    /// Whether the oldest came before a moment, and is not the only one.
    [[nodiscard]] bool lagsBehind(Clock::time_point moment) const
    {
        return m_queue.size() > 1 && m_queue.front().time < moment;
    }

    Arrival takeOldest()
    {
        Arrival oldest = std::move(m_queue.front());
        m_queue.pop_front();
        m_names.erase(oldest.name);
        return oldest;
    }

private:
    void note(const inotify_event& event, FrameSlot& slot)
    {
        if ((event.mask & (IN_MOVE_SELF | IN_IGNORED)) != 0)
            throw Error("the folder has gone");
        if ((event.mask & IN_Q_OVERFLOW) != 0)
            slot.countDamaged("files came too fast for all to be noticed");
        const std::string name = event.len > 0 && (event.mask & IN_ISDIR) == 0 ? event.name : "";
        if (!name.starts_with('.') && hasPictureName(name) && m_names.insert(name).second)
            m_queue.push_back({name, Clock::now()});
    }

    Descriptor m_events;
    std::deque<Arrival> m_queue;
    std::set<std::string> m_names;
};

/// Reads each picture once, though its writer may close it more than once: between pieces, or after renaming it.
class Loader {
public:
    /// Null if it is not whole, or has been read already.
    std::shared_ptr<const Picture> load(const std::filesystem::path& file)
    {
        constexpr std::size_t mostRemembered = 256;
        const std::string name = file.filename();
        const auto versionNow = [&] {
            std::error_code gone;
            return Version{name, last_write_time(file, gone), file_size(file, gone)};
        };
        const Version version = versionNow();
        m_doubts.erase(name);
        if (std::ranges::count(m_read, version) > 0)
            return nullptr;
        try {
            std::shared_ptr<const Picture> picture = pictureIn(file);
            // Its last piece came meanwhile. Remembered as the earlier version, it would be given again at its closing.
            if (versionNow() != version)
                return load(file);
            m_read.push_back(version);
            if (m_read.size() > mostRemembered)
                m_read.pop_front();
            return picture;
        } catch (const FileError& error) {
            m_doubts[name] = {Clock::now(), error.reason()};
        } catch (const Error& error) {
            m_doubts[name] = {Clock::now(), error.what()};
        }
        return nullptr;
    }

    /// Counts as damaged those that were not whole before a moment, and have not been written since.
    void giveUp(Clock::time_point moment, FrameSlot& slot)
    {
        std::erase_if(m_doubts, [&](const auto& entry) {
            const auto& [name, doubt] = entry;
            if (doubt.time < moment)
                slot.countDamaged(name + ": " + doubt.reason);
            return doubt.time < moment;
        });
    }

private:
    using Version = std::tuple<std::string, std::filesystem::file_time_type, std::uintmax_t>;

    struct Doubt {
        Clock::time_point time;
        std::string reason;
    };

    std::deque<Version> m_read;
    std::map<std::string, Doubt> m_doubts;
};

} // namespace

void feedFromFolder(const std::filesystem::path& folder, const Feeding& feeding)
{
    std::optional<Clock::time_point> start;
    const auto watch = [&] {
        const auto& [slot, options, stop] = feeding;
        Arrivals arrivals(folder);
        Loader loader;
        slot.setState(SourceState::Running);
        while (!stop.stop_requested()) {
            arrivals.gather(slot);
            loader.giveUp(Clock::now() - options.stalledAfter, slot);
            // A handful copied in at once all get their turn, but a camera that outruns the engine builds no backlog.
            while (!options.whole && arrivals.lagsBehind(Clock::now() - options.lostAfter)) {
                arrivals.takeOldest();
                slot.countDropped();
            }
            if (arrivals.empty() || !slot.waitForRoom(1, Clock::now() + glance, stop))
                continue;
            const auto [name, time] = arrivals.takeOldest();
            if (std::shared_ptr<const Picture> picture = loader.load(folder / name)) {
                start = start.value_or(time);
                slot.append({0, time, inSeconds(time - *start), std::move(picture), folder / name});
            }
        }
    };
    keepTrying(watch, feeding);
}

} // namespace weedscope::video
