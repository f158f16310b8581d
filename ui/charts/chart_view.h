#pragma once

#include "ui/charts/chart.h"
#include "ui/charts/custom_plot.h"
#include "ui/plots/drawing.h"

namespace weedscope::ui {

/// Draws a chart. Hovering gives a point's figures; the wheel, dragging and + and - zoom and pan; a double click or 0
/// shows all again.
class ChartView : public QCustomPlot {
    Q_OBJECT

public:
    /// A short legend leaves the published networks to be told apart by hovering.
    enum class Legend : std::uint8_t { Short, Full };

    explicit ChartView(Legend legendStyle = Legend::Short);

    void setChart(Chart chart, const Ink& ink);
    [[nodiscard]] const Chart& chart() const { return m_chart; }
    /// Empty away from any point.
    [[nodiscard]] QString tipAt(const QPointF& position) const;
    void showAll();
    /// Puts as many of the legend's entries side by side as this width takes. Returns its height.
    int fitLegend(int width);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] QCPAxis* keyAxis() const { return m_chart.hasBars() ? yAxis : xAxis; }
    [[nodiscard]] QCPAxis* valueAxis() const { return m_chart.hasBars() ? xAxis : yAxis; }
    void setUpAxes(const Ink& ink);
    QCPAbstractPlottable* addLine(const Curve& curve, const Ink& ink);
    QCPAbstractPlottable* addBars(const Curve& curve, const Ink& ink);
    QCPGraph* addGuide(const QString& name, const QPen& pen);
    void addBudget(const Ink& ink);
    void addBest(const Ink& ink);

    Legend m_legendStyle;
    Chart m_chart;
    QCPTextElement* m_title;
    QCPBarsGroup* m_group;
    /// One for each curve.
    std::vector<QCPAbstractPlottable*> m_drawn;
};

} // namespace weedscope::ui
