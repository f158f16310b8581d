#include "engine/bench/trial.h"

#include "engine/bench/machine.h"
#include "engine/core/error.h"
#include "engine/core/files.h"
#include "engine/core/stopwatch.h"
#include "engine/reference/reference_engine.h"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numeric>
#include <thread>

namespace weedscope {
namespace {

constexpr std::size_t batchLimitBytes = 1024 * mebibyte;
constexpr std::size_t sampleLimit = 20'000'000;
constexpr double longestIdleSeconds = 30;
constexpr double pulseMs = 50;
constexpr int quantileSteps = 200;

template <class T> std::vector<T> cycled(const std::vector<T>& values, std::size_t count)
{
    std::vector<T> result(count);
    for (std::size_t i = 0; i < count; ++i)
        result[i] = values[i % values.size()];
    return result;
}

std::vector<double> sortedPerImage(std::vector<double> batchesMs, int batch)
{
    for (double& ms : batchesMs)
        ms /= batch;
    std::ranges::sort(batchesMs);
    return batchesMs;
}

void addTimes(Measurement& measurement, const Samples& samples, const std::vector<double>& imagesPerSecond)
{
    std::vector<double> all;
    std::vector<double> medians;
    std::vector<double> tails;
    for (const std::vector<double>& repeat : samples) {
        const std::vector<double> sorted = sortedPerImage(repeat, measurement.batch);
        medians.push_back(quantileOf(sorted, 0.5));
        // Of fewer, it would be only the slowest.
        if (sorted.size() >= 100)
            tails.push_back(quantileOf(sorted, 0.99));
        all.insert(all.end(), sorted.begin(), sorted.end());
    }
    std::ranges::sort(all);
    measurement.samples = std::ssize(all);
    measurement.msPerImage = estimateOf(quantileOf(all, 0.5), medians);
    measurement.p99Ms =
        estimateOf(quantileOf(all, 0.99), std::span(tails).first(tails.size() == samples.size() ? tails.size() : 0));
    measurement.imagesPerSecond = meanOf(imagesPerSecond);
    for (int step = 0; step <= quantileSteps; ++step)
        measurement.quantilesMs.push_back(quantileOf(all, 1.0 * step / quantileSteps));
}

std::optional<double> meanReading(const std::vector<Sampled>& repeats, std::optional<double> Reading::* part)
{
    std::vector<double> values;
    for (const Sampled& repeat : repeats)
        for (const Reading& reading : repeat.readings)
            if (reading.*part)
                values.push_back(*(reading.*part));
    return values.empty() ? std::nullopt : std::optional(meanOf(values).value);
}

} // namespace

TrialPictures::TrialPictures(const Graph& graph, std::vector<std::uint8_t> pictures, bool isExact)
    : pixels(std::move(pictures))
    , scores(pixels.size() / graph.input.size() * graph.scoreCount())
    , exact(isExact)
{
    if (!exact)
        return;
    const std::size_t size = graph.input.size();
    tbb::parallel_for(std::size_t{0}, pixels.size() / size, [&](std::size_t i) {
        std::ranges::copy(referenceTensors(graph, std::span(pixels).subspan(i * size, size)).back(),
                          &scores[i * graph.scoreCount()]);
    });
}

Trial::Trial(Engine& engine, const Graph& graph, const TrialPictures& pictures, Meter& meter, TrialPlan plan)
    : m_engine(engine)
    , m_graph(graph)
    , m_pictures(pictures)
    , m_meter(meter)
    , m_plan(std::move(plan))
{

    rest(m_meter.listing().lagSeconds + std::min(m_plan.seconds / 10, 1.0));
    m_idlePeriod.start = unixSeconds();
    m_busyShare = busyShareDuring([this] {
        m_idle = m_meter.during([this] { rest(longEnough(std::min(m_plan.seconds / 2, longestIdleSeconds))); });
    });
    m_idlePeriod.end = unixSeconds();
}

// An energy counter moves in steps, and gives no figure for a run of only a few of them.
double Trial::longEnough(double seconds) const
{
    return std::max(seconds, std::min(6 * m_meter.listing().lagSeconds, 0.6));
}

void Trial::rest(double seconds) const
{
    for (const Stopwatch watch; watch.elapsedMs() < 1000 * seconds; m_plan.pulse())
        std::this_thread::sleep_for(
            std::chrono::duration<double, std::milli>(std::min(pulseMs, 1000 * seconds - watch.elapsedMs())));
}

Samples Trial::measure(Measurement& measurement) const
{
    const std::size_t batch = measurement.batch;
    if (batch * m_graph.input.size() > batchLimitBytes)
        throw Error(
            fmt::format("a batch of {} is over the limit of {} MiB of pixels", batch, batchLimitBytes / mebibyte));
    const std::vector<std::uint8_t> pixels = cycled(m_pictures.pixels, batch * m_graph.input.size());
    const std::vector<std::int32_t> expected = cycled(m_pictures.scores, batch * m_graph.scoreCount());
    if (measurement.timeOrigin == Origin::Simulated)
        return simulate(measurement, pixels, expected);
    std::vector<std::int32_t> scores(expected.size());
    if (m_pictures.exact)
        measurement.equalsReference = true;
    const auto sample = [&](double seconds) {
        std::vector<double> batchesMs;
        const Stopwatch whole;
        Stopwatch sincePulse;
        do {
            // So that scores left from the last batch cannot pass for this one's.
            std::ranges::transform(expected, scores.begin(), std::bit_not());
            const Stopwatch watch;
            m_engine.classify(pixels, scores);
            batchesMs.push_back(watch.elapsedMs());
            if (m_pictures.exact && scores != expected)
                measurement.equalsReference = false;
            if (sincePulse.elapsedMs() > pulseMs) {
                m_plan.pulse();
                sincePulse = {};
            }
        } while (whole.elapsedMs() < 1000 * seconds && batchesMs.size() < sampleLimit / m_plan.repeats);
        return batchesMs;
    };

    // The first batch may compile kernels or touch new memory. A slow meter must then catch up with the load.
    sample(0);
    sample(m_meter.listing().lagSeconds + std::min(m_plan.seconds / 10, 5.0));
    Samples samples;
    std::vector<Sampled> sensors(m_plan.repeats);
    std::vector<double> imagesPerSecond;
    for (Sampled& repeat : sensors) {
        repeat = m_meter.during([&] {
            const double start = unixSeconds();
            const Stopwatch watch;
            samples.push_back(sample(longEnough(m_plan.seconds / m_plan.repeats)));
            imagesPerSecond.push_back(1000 * static_cast<double>(samples.back().size() * batch) / watch.elapsedMs());
            measurement.repeats.push_back({start, unixSeconds()});
        });
    }
    addTimes(measurement, samples, imagesPerSecond);
    addPower(measurement, sensors);
    addProfiles(measurement, takeProfiles(pixels));
    return samples;
}

// A simulation needs no warm-up, and takes the same time on every run.
Samples Trial::simulate(Measurement& measurement, std::span<const std::uint8_t> pixels,
                        std::span<const std::int32_t> expected) const
{
    // In parts, so that a large batch can be cancelled. The circuit takes one picture after another in any case.
    const std::size_t partBytes = 4 * m_graph.input.size();
    Profile whole;
    const double start = unixSeconds();
    for (std::size_t at = 0; at < pixels.size(); at += partBytes, m_plan.pulse())
        whole.add(m_engine.profile(pixels.subspan(at, std::min(partBytes, pixels.size() - at))));
    const double ms = std::reduce(whole.layerMs.begin(), whole.layerMs.end());
    measurement.repeats = {{start, unixSeconds()}};
    measurement.equalsReference = std::ranges::equal(whole.scores, expected);
    measurement.idle = m_idlePeriod;
    measurement.power.reason = m_meter.listing().reason;

    addTimes(measurement, {{ms}}, {1000 * measurement.batch / ms});
    addProfiles(measurement, {whole});
    return {{ms}};
}

// Apart from the timed run, since a clock on each layer slows it.
std::vector<Profile> Trial::takeProfiles(std::span<const std::uint8_t> pixels) const
{
    std::vector<Profile> profiles;
    const Stopwatch watch;
    do {
        profiles.push_back(m_engine.profile(pixels));
        m_plan.pulse();
    } while (profiles.size() < 101 && watch.elapsedMs() < (profiles.size() < 9 ? 500 : 100) * m_plan.seconds);
    return profiles;
}

void Trial::addProfiles(Measurement& measurement, const std::vector<Profile>& profiles) const
{
    const auto medianPerImage = [&](const auto& part) {
        std::vector<double> values(profiles.size());
        std::ranges::transform(profiles, values.begin(), part);
        return quantileOf(sortedPerImage(values, measurement.batch), 0.5);
    };
    // Another maker's server does not say where its time goes.
    if (profiles[0].layerMs.empty())
        return;
    double computeMs = 0;
    for (std::size_t layer = 0; layer < profiles[0].layerMs.size(); ++layer) {
        const double ms = medianPerImage([layer](const Profile& profile) { return profile.layerMs[layer]; });
        measurement.layers.push_back({m_graph.layers[layer].name, ms});
        computeMs += ms;
    }
    measurement.stageMs[Transfer] = medianPerImage(&Profile::transferMs);
    measurement.stageMs[Compute] = computeMs;
    if (profiles[0].cycles > 0)
        measurement.cyclesPerImage =
            medianPerImage([](const Profile& profile) { return static_cast<double>(profile.cycles); });
}

void Trial::addPower(Measurement& measurement, const std::vector<Sampled>& repeats) const
{
    measurement.idle = m_idlePeriod;
    measurement.busyShare = m_busyShare;
    measurement.clockMhz = meanReading(repeats, &Reading::clockMhz);
    measurement.celsius = meanReading(repeats, &Reading::celsius);
    Power& power = measurement.power;
    power.readings = m_idle.readings;
    std::vector<double> watts;
    for (const Sampled& repeat : repeats) {
        power.readings.insert(power.readings.end(), repeat.readings.begin(), repeat.readings.end());
        if (repeat.watts)
            watts.push_back(*repeat.watts);
        else
            power.reason = repeat.reason;
    }
    if (watts.size() < repeats.size())
        return;
    const MeterListing meter = m_meter.listing();
    power.origin = Origin::Measured;
    power.scope = meter.scope;
    power.meter = meter.name;
    power.watts = meanOf(watts);
    power.idleWatts = m_idle.watts;
}

} // namespace weedscope
