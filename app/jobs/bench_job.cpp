#include "app/jobs/bench_job.h"

#include "app/console/installation.h"
#include "app/console/thread_limit.h"
#include "app/jobs/bench_photos.h"
#include "engine/bench/machine.h"
#include "engine/core/stopwatch.h"
#include "engine/core/text.h"
#include "engine/model/float_network.h"
#include "storage/bench/benches.h"

#include <tbb/task_arena.h>

#include <set>

namespace weedscope {
namespace {

template <class T> std::vector<T> withoutRepeats(const std::vector<T>& values)
{
    std::vector<T> result;
    for (const T& value : values)
        if (std::ranges::find(result, value) == result.end())
            result.push_back(value);
    return result;
}

class Bench {
public:
    Bench(const ui::BenchRequest& request, const ui::BenchListener& listener, const Progress& progress)
        : m_request(request)
        , m_listener(listener)
        , m_progress(progress)
        , m_engines(withoutRepeats(request.engines))
        , m_models(withoutRepeats(request.models))
        , m_batches(withoutRepeats(request.batches))
    {
        for (const int threads : request.threads.empty() ? std::vector{ThreadLimit::current()} : request.threads)
            m_threads.insert(std::min(threads, ThreadLimit::current()));
        // Read first, so that a bad file is refused before the wait.
        if (!request.labels.empty())
            m_labelled = readLabelledPhotos(request.labels, request.images);
        if (!request.project.empty())
            m_project.emplace(request.project, Project::Mode::CreateIfNew);
        m_total = m_models.size() * m_engines.size() * m_batches.size();
    }

    void run()
    {
        for (const std::string& model : m_models) {
            std::optional<BenchPhotos> photos;
            for (const std::string& engine : m_engines) {
                const std::size_t toDo = m_total - m_done;
                try {
                    measure(model, engine, photos);
                } catch (const Cancelled&) {
                    throw;
                } catch (const Error& error) {
                    m_listener.failed(engine, model, error.what());
                }
                m_done = m_total - toDo + m_batches.size();
            }
        }
    }

private:
    void pulse() const { m_progress.at(m_done, m_total); }

    void reportOnce(const Failure& failure)
    {
        if (m_reported.emplace(failure.file, failure.reason).second)
            m_listener.photoFailed(failure);
    }

    [[nodiscard]] Measurement describe(const Classifier& classifier) const
    {
        const Device device = classifier.engine().device();
        const MultiplyAdds work = multiplyAdds(classifier.model().graph);
        Measurement measurement;
        measurement.machine = hostName();
        measurement.system = systemDescription() + ", weedscope " WEEDSCOPE_VERSION;
        measurement.engine = classifier.run().choice.engine;
        measurement.device = device.name;
        measurement.driver = device.driver;
        measurement.timeOrigin = device.timeOrigin;
        measurement.timeScope = device.timeOrigin == Origin::Simulated ? "device" : device.timeScope;
        measurement.model = validUtf8(classifier.run().modelName);
        measurement.modelHash = classifier.run().modelHash;
        measurement.multiplyAdds =
            classifier.model().floatNetwork ? classifier.model().floatNetwork->multiplyAdds() : work.binary + work.int8;
        return measurement;
    }

    void measure(const std::string& model, const std::string& engine, std::optional<BenchPhotos>& photos)
    {
        pulse();
        const Stopwatch setup;
        const auto stated = m_request.normalisations.find(model);
        const Classifier classifier({.model = model,
                                     .engine = engine,
                                     .options = m_request.options,
                                     .normalisation = stated == m_request.normalisations.end() ? "" : stated->second});
        const double setupMs = setup.elapsedMs();
        const Device device = classifier.engine().device();
        std::shared_ptr<Meter> meter = classifier.engine().ownMeter();
        if (!meter || !m_request.meter.empty())
            meter = openMeter(device, m_request.meter);
        const auto failed = [this](const Failure& failure) { reportOnce(failure); };
        if (!photos)
            photos.emplace(classifier.model(), m_labelled, m_request.labels, failed, [this] { pulse(); });
        const Trial trial(classifier.engine(), classifier.model().graph, photos->pictures(), *meter,
                          {m_request.seconds, m_request.repeats, [this] { pulse(); }});

        Measurement common = describe(classifier);
        common.setupMs = setupMs;
        photos->judge(classifier, common);
        const std::set<int> threadCounts = device.usesThreads ? m_threads : std::set{0};
        m_total += (threadCounts.size() - 1) * m_batches.size();
        for (const int threads : threadCounts) {
            tbb::task_arena arena(threads > 0 ? threads : tbb::task_arena::automatic);
            for (const int batch : m_batches) {
                Measurement measurement = common;
                measurement.id = randomId();
                measurement.batch = batch;
                measurement.threads = threads;
                const Samples samples = arena.execute([&] { return trial.measure(measurement); });
                if (m_project)
                    measurement.bench = record(*m_project, m_id, measurement, samples);
                ++m_done;
                m_listener.measured(measurement);
            }
        }
    }

    const ui::BenchRequest& m_request;
    const ui::BenchListener& m_listener;
    const Progress& m_progress;
    std::vector<std::string> m_engines;
    std::vector<std::string> m_models;
    std::vector<int> m_batches;
    std::set<int> m_threads;
    std::string m_id = randomId();
    LabelledPhotos m_labelled;
    std::optional<Project> m_project;
    std::set<std::pair<std::string, std::string>> m_reported;
    std::size_t m_done = 0;
    std::size_t m_total = 0;
};

} // namespace

void runBench(const ui::BenchRequest& request, const ui::BenchListener& listener, const Progress& progress)
{
    Bench(request, listener, progress).run();
}

} // namespace weedscope
