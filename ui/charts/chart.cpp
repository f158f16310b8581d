#include "ui/charts/chart.h"

#include "ui/plots/drawing.h"

#include <algorithm>
#include <set>

namespace weedscope::ui {
namespace {

using Figure = std::function<std::optional<Estimate>(const Measurement&)>;
using enum Chart::Style;

std::optional<Estimate> batchMs(const Measurement& row)
{
    return times(row.msPerImage, row.batch);
}

std::optional<Estimate> millijoules(const Measurement& row)
{
    return times(row.joulesPerImage(), 1000);
}

// The margin is the wider side of Wilson's interval.
Estimate accuracyOf(const Measurement& row)
{
    if (row.judged == 0)
        return {*row.accuracy};
    const auto [low, high] = row.accuracyInterval();
    return {*row.accuracy, std::max(*row.accuracy - low, high - *row.accuracy)};
}

class Charts {
    Q_DECLARE_TR_FUNCTIONS(Charts)

public:
    Charts(const Comparison& comparison, int batch) : m_comparison(comparison), m_batch(batch) {}

    Chart time()
    {
        Chart chart =
            againstBatch(tr("Median time per image (ms)"), &Measurement::msPerImage, tr("%1 ms an image"), false);
        chart.logY = true;
        chart.budget = Chart::Budget::SharedByBatch;
        return chart;
    }

    Chart latency()
    {
        Chart chart = againstBatch(tr("Median time of a batch (ms)"), batchMs, tr("%1 ms"), false);
        chart.logY = true;
        chart.budget = Chart::Budget::OnY;
        return chart;
    }

    Chart power()
    {
        return againstBatch(tr("Power (W)"), [](const Measurement& row) { return row.power.watts; }, tr("%1 W"), true);
    }

    Chart energy()
    {
        Chart chart = againstBatch(tr("Energy per image (mJ)"), millijoules, tr("%1 mJ an image"), true);
        chart.logY = true;
        return chart;
    }

    Chart distribution()
    {
        Chart chart{Traces, tr("Time of a batch (ms)"), tr("Batches done within it (%)"), true};
        chart.budget = Chart::Budget::OnX;
        eachAtBatch([&](const Series& series, const Measurement& row) {
            for (std::size_t i = 0; i < row.quantilesMs.size(); ++i) {
                const double percent = 100.0 * static_cast<double>(i) / static_cast<double>(row.quantilesMs.size() - 1);
                const double ms = row.quantilesMs[i] * row.batch;
                add(chart, series, series.name, row,
                    {ms, {percent}, tr("%1% within %2 ms").arg(percent).arg(toQt(figureText(ms)))});
            }
        });
        return chart;
    }

    Chart powerTrace()
    {
        Chart chart{Traces, tr("Seconds: idle, then each batch size in turn"), tr("Power (W)")};
        chart.problem = noPower();
        for (const Series& series : m_comparison) {
            double seconds = 0;
            const auto follow = [&](const Measurement& row, Period period, const QString& tip) {
                for (const Reading& reading : row.power.readings)
                    if (reading.watts && reading.time >= period.start && reading.time <= period.end + 0.01)
                        add(chart, series, withPower(series, row), row,
                            {seconds + reading.time - period.start,
                             {*reading.watts},
                             tip.arg(toQt(figureText(*reading.watts)))});
                seconds += period.end - period.start;
            };
            follow(series.first(), series.first().idle, tr("%1 W at idle, before it"));
            for (const Measurement& row : series.rows)
                if (!row.repeats.empty())
                    follow(row, {row.repeats.front().start, row.repeats.back().end}, tr("%1 W"));
        }
        return chart;
    }

    Chart layers()
    {
        Chart chart{Bars, {}, tr("Time per image (ms)")};
        eachAtBatch([&](const Series& series, const Measurement& row) {
            for (const LayerTime& layer : row.layers)
                add(chart, series, series.name, row,
                    {category(chart, toQt(layer.name)),
                     {layer.ms},
                     tr("%1: %2 ms an image").arg(toQt(layer.name), toQt(figureText(layer.ms)))});
        });
        return chart;
    }

    Chart stages()
    {
        const std::array names = {tr("Load"), tr("Decode"), tr("Resize"), tr("Transfer"), tr("Compute")};
        Chart chart{StackedBars, {}, tr("Time per image (ms); load to resize on one thread")};
        for (int stage = 0; stage < std::ssize(names); ++stage) {
            Curve curve{names[stage], stage};
            eachAtBatch([&](const Series& series, const Measurement& row) {
                if (series.isPublished())
                    return;
                const double place = category(chart, toQt(series.name));
                if (const std::optional<double> ms = row.stageMs[stage])
                    curve.points.push_back(
                        {place,
                         {*ms},
                         tipOf(series.name, row, tr("%1: %2 ms an image").arg(names[stage], toQt(figureText(*ms))))});
            });
            if (!curve.points.empty())
                chart.curves.push_back(std::move(curve));
        }
        return chart;
    }

    Chart threads()
    {
        Chart chart{Lines, tr("Threads"), tr("Images a second")};
        chart.problem = tr("Bench the CPU engine with several numbers of threads to see this.");
        eachAtBatch([&](const Series& series, const Measurement& row) {
            if (row.threads > 0 && row.imagesPerSecond)
                add(chart, series, series.family, row,
                    {1.0 * row.threads, *row.imagesPerSecond,
                     tr("%1 images a second").arg(toQt(figureText(row.imagesPerSecond)))});
        });
        tickAtPoints(chart);
        if (chart.xTicks.size() < 2)
            chart.curves.clear();
        return chart;
    }

    Chart accuracyLatency()
    {
        Chart chart = tradeOff(tr("Median time of a batch (ms)"), batchMs, tr("%1 ms"), false);
        chart.budget = Chart::Budget::OnX;
        return chart;
    }

    Chart accuracyEnergy() { return tradeOff(tr("Energy per image (mJ)"), millijoules, tr("%1 mJ an image"), true); }

    /// Those that the chart has shown.
    [[nodiscard]] QString batchesText() const
    {
        return m_shownBatches.size() == 1 ? tr(", batch %1").arg(*m_shownBatches.begin())
               : m_shownBatches.empty()   ? QString()
                                          : tr(", at each one's largest batch");
    }

    [[nodiscard]] QString nothingText() const
    {
        return m_comparison.empty() ? tr("Nothing has been measured yet.")
                                    : tr("Nothing was measured at this batch size.");
    }

private:
    [[nodiscard]] QString noPower() const
    {
        for (const Series& series : m_comparison)
            if (const std::string& reason = series.first().power.reason; !reason.empty())
                return tr("Power is unavailable: %1.").arg(toQt(reason));
        return tr("Watts that were typed in have no course over time.");
    }

    static std::string withPower(const Series& series, const Measurement& row)
    {
        const std::string origin = powerOriginText(row.power);
        return (series.isPublished() ? row.device + ", " + row.model : series.name) + " (" + origin + ")";
    }

    static QString tipOf(const std::string& name, const Measurement& row, const QString& value)
    {
        return tr("%1\nBatch %2: %3").arg(toQt(name), QString::number(row.batch), value);
    }

    static double category(Chart& chart, const QString& name)
    {
        const auto found = std::ranges::find(chart.xTicks, name, &std::pair<double, QString>::second);
        return found != chart.xTicks.end() ? found->first : chart.xTicks.emplace_back(chart.xTicks.size(), name).first;
    }

    static void tickAtPoints(Chart& chart)
    {
        std::set<double> values;
        for (const Curve& curve : chart.curves)
            for (const ChartPoint& point : curve.points)
                values.insert(point.x);
        for (const double value : values)
            chart.xTicks.emplace_back(value, QString::number(value));
    }

    [[nodiscard]] Curve curveFor(const Series& series, const std::string& name) const
    {
        const auto position = static_cast<int>(&series - m_comparison.data());
        if (!series.isPublished())
            return {toQt(name), position, position};
        const std::string& device = series.first().device;
        const auto ofDevice = [&](const Series& other) {
            return other.isPublished() && other.first().device == device;
        };
        const auto earlier = static_cast<int>(std::count_if(m_comparison.data(), &series, ofDevice));
        return {toQt(name), ofDevice(m_comparison.back()) ? 1 : 0, earlier,
                tr("%1, the paper's networks").arg(toQt(device)) + toQt(name.substr(name.rfind(" (")))};
    }

    void add(Chart& chart, const Series& series, const std::string& name, const Measurement& row,
             ChartPoint point) const
    {
        auto curve = std::ranges::find(chart.curves, toQt(name), &Curve::name);
        if (curve == chart.curves.end())
            curve = chart.curves.insert(curve, curveFor(series, name));
        point.tip = tipOf(name, row, point.tip);
        curve->points.insert(std::ranges::upper_bound(curve->points, point.x, {}, &ChartPoint::x), std::move(point));
    }

    void eachAtBatch(const std::function<void(const Series&, const Measurement&)>& take)
    {
        for (const Series& series : m_comparison) {
            const auto row =
                std::ranges::find(series.rows, m_batch > 0 ? m_batch : series.rows.back().batch, &Measurement::batch);
            if (row == series.rows.end())
                continue;
            m_shownBatches.insert(row->batch);
            take(series, *row);
        }
    }

    [[nodiscard]] Chart againstBatch(const QString& label, const Figure& figure, const QString& tip, bool ofPower) const
    {
        Chart chart{Lines, tr("Batch size"), label, true};
        chart.problem = ofPower ? noPower() : QString();
        for (const Series& series : m_comparison)
            for (const Measurement& row : series.rows)
                if (const std::optional<Estimate> value = figure(row))
                    add(chart, series, ofPower ? withPower(series, row) : series.name, row,
                        {1.0 * row.batch, *value, tip.arg(toQt(figureText(value)))});
        tickAtPoints(chart);
        return chart;
    }

    Chart tradeOff(const QString& label, const Figure& cost, const QString& tip, bool ofPower)
    {
        Chart chart{Points, label, tr("Accuracy (%)"), true};
        chart.problem = tr("Bench with a labelled set to see accuracy.");
        std::vector<ChartPoint> all;
        std::set<QString> sets;
        eachAtBatch([&](const Series& series, const Measurement& row) {
            const std::optional<Estimate> x = cost(row);
            if (row.accuracy && !x)
                chart.problem = noPower();
            if (!row.accuracy || !x)
                return;
            sets.insert(row.judged > 0 ? tr("%1 photos of %2").arg(QString::number(row.judged), toQt(row.labels))
                                       : tr("%1 (published)").arg(toQt(row.labels)));
            all.push_back({x->value, times(accuracyOf(row), 100).value(),
                           tr("%1; %2% on %3")
                               .arg(tip.arg(toQt(figureText(x))), QString::number(100 * *row.accuracy, 'f', 2),
                                    toQt(row.labels))});
            add(chart, series, ofPower ? withPower(series, row) : series.name, row, all.back());
        });
        chart.caption = (sets.size() > 1 ? tr("Accuracies are on different sets: %1") : tr("Accuracy on %1"))
                            .arg(QStringList(sets.begin(), sets.end()).join("; "));
        std::ranges::sort(all, {}, [](const ChartPoint& point) { return std::pair(point.x, -point.y.value); });
        for (const ChartPoint& point : all)
            if (chart.best.empty() || point.y.value > chart.best.back().y.value)
                chart.best.push_back(point);
        return chart;
    }

    const Comparison& m_comparison;
    int m_batch;
    std::set<int> m_shownBatches;
};

} // namespace

Chart chartOf(const Comparison& comparison, const ChartChoice& choice)
{
    constexpr std::array<Chart (Charts::*)(), chartKinds.size()> makers = {
        &Charts::time,         &Charts::power,           &Charts::latency,       &Charts::energy,
        &Charts::distribution, &Charts::powerTrace,      &Charts::layers,        &Charts::stages,
        &Charts::threads,      &Charts::accuracyLatency, &Charts::accuracyEnergy};
    Charts charts(comparison, choice.batch);
    Chart chart = (charts.*makers.at(choice.kind))();
    chart.title = QCoreApplication::translate("ChartKind", chartKinds.at(choice.kind).title) + charts.batchesText();
    const bool hasRows = !chartKinds.at(choice.kind).ofOneBatch || !charts.batchesText().isEmpty();
    if (comparison.empty() || !hasRows || chart.problem.isEmpty())
        chart.problem = charts.nothingText();
    // The values of bars run along the screen's x.
    if (chart.hasBars()) {
        chart.logY = choice.logX.value_or(false) && chart.style == Bars;
    } else {
        chart.logX = choice.logX.value_or(chart.logX);
        chart.logY = choice.logY.value_or(chart.logY);
    }
    return chart;
}

} // namespace weedscope::ui
