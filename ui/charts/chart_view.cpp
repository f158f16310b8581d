#include "ui/charts/chart_view.h"

#include "engine/bench/published.h"

#include <QToolTip>

namespace weedscope::ui {
namespace {

QColor colourOf(const Curve& curve, const Ink& ink)
{
    // Paul Tol's "vibrant" scheme and two of "muted", which stay distinct under colour blindness.
    constexpr std::array<QRgb, 8> scheme = {0x0077BB, 0xEE7733, 0x009988, 0xEE3377,
                                            0x33BBEE, 0xCC3311, 0x999933, 0xAA4499};
    if (curve.isPublished())
        return curve.colour == 0 ? mixed(ink.paper, ink.text, 0.62) : QColor(0xB0, 0x8A, 0x4F);
    return scheme[curve.colour % scheme.size()];
}

QCPScatterStyle markerOf(const Curve& curve, const Ink& ink)
{
    using Style = QCPScatterStyle;
    constexpr std::array shapes = {Style::ssCircle,  Style::ssSquare,           Style::ssTriangle,
                                   Style::ssDiamond, Style::ssTriangleInverted, Style::ssStar};
    return {shapes[curve.marker % shapes.size()], colourOf(curve, ink),
            curve.isPublished() ? ink.paper : colourOf(curve, ink), 7};
}

/// Labels at 1, 2 and 5 where the axis spans few powers of ten, and at those alone where it spans many.
class LogTicker : public QCPAxisTicker {
    QVector<double> createTickVector(double tickStep, const QCPRange& range) override
    {
        const double decades = std::log10(range.upper / range.lower);
        if (range.lower <= 0 || decades < 0.7)
            return QCPAxisTicker::createTickVector(tickStep, range);
        QVector<double> ticks;
        const int stride = 1 + static_cast<int>(decades / 10);
        for (auto power = static_cast<int>(std::floor(std::log10(range.lower)));
             std::pow(10, power - stride) < range.upper; power += stride)
            for (const double digit : decades < 2.5 ? QList<double>{1, 2, 5} : QList<double>{1})
                ticks << digit * std::pow(10, power);
        return ticks;
    }

    int getSubTickCount(double /*tickStep*/) override { return 0; }
};

/// With a little room around the values.
QCPRange rangeFor(const std::vector<double>& values, bool logarithmic, bool fromZero)
{
    std::vector<double> shown;
    std::ranges::copy_if(values, std::back_inserter(shown), [=](double value) { return !logarithmic || value > 0; });
    if (shown.empty())
        return {1, 10};
    const auto [low, high] = std::ranges::minmax(shown);
    if (logarithmic) {
        const double room = std::max(1.15, std::pow(high / low, 0.06));
        return {low / room, high * room};
    }
    if (fromZero)
        return {0, high > 0 ? high * 1.06 : 1};
    const double room = high > low ? (high - low) * 0.07 : 1;
    return {low - room, high + room};
}

} // namespace

ChartView::ChartView(Legend legendStyle)
    : m_legendStyle(legendStyle)
    , m_title(new QCPTextElement(this))
    , m_group(new QCPBarsGroup(this))
{
    setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    setFocusPolicy(Qt::StrongFocus);
    setLocale(QLocale());
    setAutoAddPlottableToLegend(false);
    // Labels kept as pixmaps would blur in a PDF.
    setPlottingHint(QCP::phCacheLabels, false);
    plotLayout()->insertRow(0);
    plotLayout()->addElement(0, 0, m_title);
    m_title->setMargins({0, 8, 0, 0});
    plotLayout()->addElement(2, 0, legend);
    plotLayout()->setRowStretchFactor(2, 0.001);
    plotLayout()->setRowSpacing(0);
    legend->setBorderPen(Qt::NoPen);
    legend->setBrush(Qt::NoBrush);
    legend->setRowSpacing(-3);
    legend->setIconSize(28, 14);
    legend->setMargins({12, 0, 4, 6});
    m_group->setSpacing(0);
}

void ChartView::setChart(Chart chart, const Ink& ink)
{
    clearPlottables();
    m_drawn.clear();
    m_chart = std::move(chart);
    setBackground(ink.paper);
    m_title->setText(m_chart.title);
    m_title->setFont(scaled(font(), 1.05, true));
    m_title->setTextColor(ink.text);
    legend->setVisible(true);
    legend->setFont(scaled(font(), 0.88));
    legend->setTextColor(ink.text);
    setAccessibleName(m_chart.title);
    setUpAxes(ink);
    for (const Curve& curve : m_chart.curves) {
        QCPAbstractPlottable* drawn =
            m_drawn.emplace_back(m_chart.hasBars() ? addBars(curve, ink) : addLine(curve, ink));
        const bool shared = m_legendStyle == Legend::Short && curve.isPublished();
        drawn->setName(shared ? curve.publishedAs : curve.name);
        if (!shared || m_drawn.size() == 1 || m_drawn.end()[-2]->name() != drawn->name())
            drawn->addToLegend();
    }
    addBest(ink);
    addBudget(ink);
    fitLegend(width());
    showAll();
}

void ChartView::setUpAxes(const Ink& ink)
{
    for (QCPAxis* axis : {xAxis, yAxis}) {
        const bool isKey = axis == keyAxis();
        const bool logarithmic = isKey ? m_chart.logX : m_chart.logY;
        axis->setLabel(isKey ? (m_chart.xLabel + '\n' + QString(m_chart.caption).replace(": ", ":\n")).trimmed()
                             : m_chart.yLabel);
        axis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
        axis->setRangeReversed(isKey && m_chart.hasBars());
        axis->setTicker(QSharedPointer<QCPAxisTicker>(logarithmic ? new LogTicker : new QCPAxisTicker));
        axis->setNumberFormat("g");
        axis->setLabelFont(font());
        axis->setTickLabelFont(scaled(font(), 0.9));
        axis->setLabelColor(ink.text);
        axis->setTickLabelColor(ink.text);
        axis->setBasePen(ink.muted());
        axis->setTickPen(ink.muted());
        axis->setSubTicks(false);
        axis->grid()->setPen(QPen(mixed(ink.paper, ink.text, 0.1), 0.7));
        axis->grid()->setZeroLinePen(Qt::NoPen);
        axis->grid()->setVisible(!isKey || !m_chart.hasBars());
    }
    if (m_chart.xTicks.empty())
        return;
    auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    for (const auto& [place, name] : m_chart.xTicks)
        ticker->addTick(place, m_chart.style == Chart::Style::StackedBars
                                   ? QString(name).replace(", ", "\n").replace(" (", "\n(")
                                   : name);
    keyAxis()->setTicker(ticker);
}

QCPAbstractPlottable* ChartView::addLine(const Curve& curve, const Ink& ink)
{
    QVector<double> keys;
    QVector<double> values;
    QVector<double> above;
    QVector<double> below;
    for (const ChartPoint& point : curve.points) {
        keys << point.x;
        values << point.y.value;
        above << point.y.margin.value_or(qQNaN());
        // A logarithmic axis has no place for zero.
        below << std::min(above.back(), point.y.value * 0.99);
    }
    QCPGraph* graph = addGraph();
    graph->setData(keys, values, true);
    graph->setPen(QPen(colourOf(curve, ink), curve.isPublished() ? 1.2 : 1.8,
                       curve.isPublished() ? Qt::DashLine : Qt::SolidLine));
    graph->setLineStyle(m_chart.style == Chart::Style::Points ? QCPGraph::lsNone : QCPGraph::lsLine);
    if (m_chart.style != Chart::Style::Traces)
        graph->setScatterStyle(markerOf(curve, ink));
    auto* margins = new QCPErrorBars(xAxis, yAxis);
    margins->setDataPlottable(graph);
    margins->setData(below, above);
    margins->setPen(QPen(colourOf(curve, ink), 1));
    margins->setSymbolGap(0);
    return graph;
}

QCPAbstractPlottable* ChartView::addBars(const Curve& curve, const Ink& ink)
{
    auto* bars = new QCPBars(yAxis, xAxis);
    for (const ChartPoint& point : curve.points)
        if (point.y.value > 0 || !m_chart.logY)
            bars->addData(point.x, point.y.value);
    bars->setPen(Qt::NoPen);
    bars->setBrush(colourOf(curve, ink));
    bars->setBaseValue(m_chart.logY ? 1e-9 : 0);
    if (m_chart.style == Chart::Style::Bars) {
        bars->setWidth(0.8 / static_cast<double>(m_chart.curves.size()));
        bars->setBarsGroup(m_group);
    } else {
        bars->setWidth(0.6);
        bars->setStackingGap(0);
        if (!m_drawn.empty())
            bars->moveAbove(static_cast<QCPBars*>(m_drawn.back()));
    }
    return bars;
}

QCPGraph* ChartView::addGuide(const QString& name, const QPen& pen)
{
    QCPGraph* graph = addGraph();
    graph->setName(name);
    graph->setPen(pen);
    graph->addToLegend();
    return graph;
}

void ChartView::addBudget(const Ink& ink)
{
    using enum Chart::Budget;
    if (m_chart.budget == None)
        return;
    const bool shared = m_chart.budget == SharedByBatch;
    QCPGraph* line = addGuide(
        (shared ? tr("The robot's %1 ms, shared by the batch") : tr("The robot's budget of %1 ms")).arg(robotBudgetMs),
        QPen(ink.text, 1.2, Qt::DotLine));
    if (m_chart.budget == OnX) {
        line->setKeyAxis(yAxis);
        line->setValueAxis(xAxis);
    }
    constexpr double stepsInAnOctave = 8;
    for (int step = -80; step < 110; ++step) {
        const double key = std::exp2(step / stepsInAnOctave);
        line->addData(key, shared ? robotBudgetMs / key : robotBudgetMs);
    }
}

void ChartView::addBest(const Ink& ink)
{
    if (m_chart.best.empty())
        return;
    QCPGraph* front = addGuide(tr("Best trade-offs"), QPen(ink.muted(), 1));
    front->setLineStyle(QCPGraph::lsStepLeft);
    front->setScatterStyle({QCPScatterStyle::ssCircle, QPen(ink.text, 1.3), Qt::NoBrush, 15});
    for (const ChartPoint& point : m_chart.best)
        front->addData(point.x, point.y.value);
}

void ChartView::showAll()
{
    std::vector<double> keys;
    std::vector<double> values;
    std::map<double, double> stacks;
    for (const Curve& curve : m_chart.curves) {
        for (const ChartPoint& point : curve.points) {
            keys.push_back(point.x);
            values.push_back(m_chart.style == Chart::Style::StackedBars ? stacks[point.x] += point.y.value
                                                                        : point.y.value);
            const double value = values.back();
            const double margin = point.y.margin.value_or(0);
            values.insert(values.end(), {value + std::min(margin, value), value - std::min(margin, value / 2)});
        }
    }
    // On a linear axis, a budget that is far off would flatten the curves.
    if (m_chart.budget == Chart::Budget::OnX && m_chart.logX)
        keys.push_back(robotBudgetMs);
    if (m_chart.budget == Chart::Budget::OnY && m_chart.logY)
        values.push_back(robotBudgetMs);
    if (m_chart.budget == Chart::Budget::SharedByBatch && m_chart.logY && !keys.empty())
        values.push_back(robotBudgetMs / std::ranges::max(keys));
    keyAxis()->setRange(m_chart.hasBars() ? QCPRange(-0.6, static_cast<double>(m_chart.xTicks.size()) - 0.4)
                                          : rangeFor(keys, m_chart.logX, false));
    valueAxis()->setRange(rangeFor(values, m_chart.logY, m_chart.style != Chart::Style::Points));
    replot(rpQueuedReplot);
}

int ChartView::fitLegend(int width)
{
    int widest = 1;
    for (int i = 0; i < legend->elementCount(); ++i)
        if (const QCPLayoutElement* entry = legend->elementAt(i))
            widest = std::max(widest, entry->minimumOuterSizeHint().width() + legend->columnSpacing());
    legend->setWrap(std::max(1, (width - 16) / widest));
    legend->setFillOrder(QCPLayoutGrid::foColumnsFirst);
    return legend->minimumOuterSizeHint().height();
}

QString ChartView::tipAt(const QPointF& position) const
{
    QString tip;
    double nearest = 14;
    for (std::size_t i = 0; i < m_drawn.size(); ++i) {
        QVariant hit;
        const double distance = m_drawn[i]->selectTest(position, false, &hit);
        const auto selection = hit.value<QCPDataSelection>();
        if (distance < 0 || distance >= nearest || selection.isEmpty())
            continue;
        const double key = m_drawn[i]->interface1D()->dataMainKey(selection.dataRange().begin());
        tip = std::ranges::find(m_chart.curves[i].points, key, &ChartPoint::x)->tip;
        nearest = distance;
    }
    return tip;
}

void ChartView::resizeEvent(QResizeEvent* event)
{
    fitLegend(width());
    QCustomPlot::resizeEvent(event);
}

void ChartView::mouseMoveEvent(QMouseEvent* event)
{
    QCustomPlot::mouseMoveEvent(event);
    const QString tip = event->buttons() == Qt::NoButton ? tipAt(event->position()) : QString();
    QToolTip::showText(event->globalPosition().toPoint(), tip.isEmpty() ? tip : Qt::convertFromPlainText(tip), this);
}

void ChartView::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    showAll();
}

void ChartView::keyPressEvent(QKeyEvent* event)
{
    if (event->text() == "0") {
        showAll();
    } else if (QStringList{"+", "=", "-"}.contains(event->text())) {
        for (QCPAxis* axis : {xAxis, yAxis})
            axis->scaleRange(event->text() == "-" ? 1.25 : 0.8,
                             axis->pixelToCoord(axis == xAxis ? axisRect()->center().x() : axisRect()->center().y()));
        replot(rpQueuedReplot);
    } else {
        QCustomPlot::keyPressEvent(event);
    }
}

} // namespace weedscope::ui
