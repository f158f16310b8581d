#include "engine/remote/client/remote_engine.h"

#include "engine/remote/client/remote_meter.h"
#include "engine/remote/client/server_pool.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace weedscope::remote {
namespace {

using std::chrono::milliseconds;

// While a server works on one request, the next is on its way.
constexpr std::size_t pipelineDepth = 2;
constexpr std::size_t largestUsefulBatch = 512;

double deviceMs(const Profile& profile)
{
    return std::reduce(profile.layerMs.begin(), profile.layerMs.end());
}

Device deviceOf(const ServerPool& pool)
{
    Device device{.name = {},
                  .hardware = Device::Hardware::Elsewhere,
                  .usefulBatch = static_cast<int>(std::min(pool.usefulBatch(), largestUsefulBatch)),
                  .timeScope = "round trip"};
    std::vector<std::string> names;
    std::vector<std::string> drivers;
    for (const auto& [link, greeting] : pool.joined()) {
        names.push_back(greeting.device.name + " at " + link->address().place.text());
        if (std::ranges::count(drivers, greeting.device.driver) == 0)
            drivers.push_back(greeting.device.driver);
        if (greeting.device.timeOrigin != Origin::Measured)
            device.timeOrigin = greeting.device.timeOrigin;
    }
    device.name = fmt::format("{}", fmt::join(names, " + "));
    device.driver = fmt::format("{}", fmt::join(drivers, " + "));
    return device;
}

class RemoteEngine : public Engine {
public:
    RemoteEngine(const std::vector<Address>& addresses, const ModelFile& model, const EngineOptions& options)
        : m_pool(addresses, model, options, CallerScope::current())
        , m_device(deviceOf(m_pool))
        , m_isShared(addresses.size() > 1)
        , m_firstMeetings(m_pool.meetings())
    {
    }

    [[nodiscard]] Device device() const override { return m_device; }

    void classify(std::span<const std::uint8_t> pixels, std::span<std::int32_t> scores) override
    {
        const std::size_t classes = m_pool.graph().scoreCount();
        m_pool.share(countOf(pixels), pipelineDepth, [&](const ServedModel& model, Range range, milliseconds work) {
            model.classify(partOf(pixels, range), scores.subspan(range.first * classes, range.count * classes), work);
        });
    }

    Profile profile(std::span<const std::uint8_t> pixels) override
    {
        const bool simulated = m_device.timeOrigin == Origin::Simulated;
        if (simulated && m_isShared)
            throw Error("a simulated device has a clock of its own, so it can be timed only by itself");
        std::mutex mutex;
        std::map<std::size_t, std::pair<const ServedModel*, Profile>> parts;
        const Stopwatch roundTrip;
        m_pool.share(countOf(pixels), 1, [&](const ServedModel& model, Range range, milliseconds work) {
            Profile part = model.profile(partOf(pixels, range), work);
            const std::scoped_lock lock(mutex);
            parts[range.first] = {&model, std::move(part)};
        });
        const double roundTripMs = roundTrip.elapsedMs();
        // The wait would be among the times, and what came back may be another device.
        if (m_pool.meetings() != m_firstMeetings)
            throw Error("a server was lost while it was being measured; bench it again");

        // Servers work side by side, so the device's time is that of the one that took longest.
        Profile all;
        std::map<const ServedModel*, Profile> servers;
        for (const auto& [first, part] : parts) {
            all.add(part.second);
            servers[part.first].add(part.second);
        }
        Profile whole = m_isShared ? Profile{std::vector<double>(m_pool.graph().layers.size())} : all;
        for (const auto& [model, profile] : servers)
            if (deviceMs(profile) > deviceMs(whole))
                whole = profile;
        whole.scores =
            all.scores.size() == countOf(pixels) * m_pool.graph().scoreCount() ? all.scores : decltype(all.scores)();
        // A simulation's round trip is mostly the simulating, and on another clock.
        if (!simulated)
            whole.transferMs = std::max(0.0, roundTripMs - deviceMs(whole));
        return whole;
    }

    Tensors trace(std::span<const std::uint8_t> picture) override
    {
        Tensors tensors;
        m_pool.share(1, 1, [&](const ServedModel& model, Range /*range*/, milliseconds work) {
            tensors = model.trace(picture, work);
        });
        return tensors;
    }

    std::shared_ptr<Meter> ownMeter() override
    {
        const auto& [link, greeting] = m_pool.joined().front();
        return greeting.isOurs && !m_isShared ? std::make_shared<RemoteMeter>(link, greeting.meter) : nullptr;
    }

private:
    [[nodiscard]] std::size_t countOf(std::span<const std::uint8_t> pixels) const
    {
        return pixels.size() / m_pool.graph().input.size();
    }

    [[nodiscard]] std::span<const std::uint8_t> partOf(std::span<const std::uint8_t> pixels, Range range) const
    {
        const std::size_t size = m_pool.graph().input.size();
        return pixels.subspan(range.first * size, range.count * size);
    }

    ServerPool m_pool;
    Device m_device;
    bool m_isShared;
    int m_firstMeetings;
};

} // namespace

std::unique_ptr<Engine> makeRemoteEngine(const std::string& id, const ModelFile& model, const EngineOptions& options)
{
    return std::make_unique<RemoteEngine>(addressesOf(id), model, options);
}

ConnectionTest testConnection(const std::string& address, const EngineOptions& options, const std::stop_token& stop)
{
    Link link(addressesOf(address).front(), options, stop);
    const Greeting greeting = greet(link);
    ConnectionTest test{greeting.device, {}};
    for (const auto& [name, hash] : greeting.hashes)
        test.models.push_back(name);
    std::array<double, 5> timesMs{};
    for (Stopwatch watch; double& ms : timesMs) {
        link.call({.path = "/v2"});
        ms = watch.lapMs();
    }
    std::ranges::sort(timesMs);
    test.roundTripMs = timesMs[timesMs.size() / 2];
    return test;
}

} // namespace weedscope::remote
