#include "ui/train/model_card.h"

#include "ui/plots/drawing.h"
#include "ui/session/paths.h"

#include <QHeaderView>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTreeWidget>

#include <set>

namespace weedscope::ui {
namespace {

QString paragraph(const QString& text)
{
    return text.isEmpty() ? text : "<p>" + text.toHtmlEscaped() + "</p>";
}

QString tableRow(const QString& title, const QString& text)
{
    return QString(R"(<tr><td style="padding-right: 10px"><b>%1</b></td><td>%2</td></tr>)")
        .arg(title.toHtmlEscaped(), text.toHtmlEscaped());
}

QString scoreText(const ModelFacts& facts)
{
    const std::optional<double> accuracy = facts.number("validation_accuracy");
    if (!accuracy)
        return {};
    QString text = ModelCard::tr("It names %1 of its %2 validation photos rightly")
                       .arg(percentText(accuracy), toQt(facts.text("validation_photos")));
    const std::optional<double> error = facts.number("calibration_error");
    text += error ? ModelCard::tr(", with a calibration error of %1.").arg(percentText(error)) : ".";
    if (const std::optional<double> old = facts.number("compared_accuracy")) {
        text += ModelCard::tr(" On the same photos, %1 names %2 rightly")
                    .arg(toQt(facts.text("compared_with")), percentText(old));
        const double known = facts.number("compared_classes").value_or(static_cast<double>(facts.classes.size()));
        text += known < static_cast<double>(facts.classes.size())
                    ? ModelCard::tr("; it knows %L1 of these %L2 classes.").arg(known).arg(facts.classes.size())
                    : ".";
    }
    return text;
}

QString madeCard(const ListedModel& model, const ModelFacts& facts)
{
    constexpr std::size_t mostClasses = 200;
    QStringList classes;
    for (std::size_t i = 0; i < std::min(mostClasses, facts.classes.size()); ++i)
        classes << toQt(facts.classes[i]);
    QString rows = tableRow(ModelCard::tr("Classes (%L1)").arg(facts.classes.size()),
                            classes.join(", ") + (facts.classes.size() > mostClasses ? ", …" : "")) +
                   tableRow(ModelCard::tr("Input"),
                            ModelCard::tr("%1 × %2 pixels").arg(facts.input.width).arg(facts.input.height)) +
                   tableRow(ModelCard::tr("Cost"),
                            facts.arithmetic == "float"
                                ? ModelCard::tr("%1 float multiply-adds a photo; its scores are not bit-exact")
                                      .arg(multiplyAddsText(facts.multiplyAdds))
                                : ModelCard::tr("%1 binary and %2 int8 multiply-adds a photo")
                                      .arg(multiplyAddsText(facts.work.binary), multiplyAddsText(facts.work.int8)));
    static const std::set<std::string> inScore = {"validation_accuracy", "validation_photos", "calibration_error",
                                                  "compared_with",       "compared_accuracy", "compared_classes"};
    for (const auto& [key, value] : facts.provenance) {
        const QString title = toQt(key).replace('_', ' ');
        if (!inScore.contains(key))
            rows += tableRow(title.left(1).toUpper() + title.mid(1), toQt(value).left(2000));
    }
    rows += tableRow(ModelCard::tr("File"), toText(model.file) + ", " + fileSizeText(facts.fileBytes));
    return "<h2>" + model.title.toHtmlEscaped() + "</h2>" + paragraph(scoreText(facts)) + "<table>" + rows + "</table>";
}

/// Markdown's commands would otherwise widen the whole card.
void wrapCode(QTextDocument& document)
{
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        QTextBlockFormat format = block.blockFormat();
        format.setNonBreakableLines(false);
        QTextCursor(block).setBlockFormat(format);
    }
}

} // namespace

QString multiplyAddsText(std::int64_t count)
{
    return ModelCard::tr("%L1 M").arg(static_cast<double>(count) / 1e6, 0, 'f', 1);
}

QString fileSizeText(qint64 bytes)
{
    return QLocale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat);
}

ModelCard::ModelCard() : m_card(new QTextBrowser), m_layers(new QTreeWidget)
{
    m_card->setObjectName("modelCard");
    m_card->setAccessibleName(tr("Model card"));
    m_card->setOpenLinks(false);
    m_card->setFrameShape(QFrame::NoFrame);
    m_card->document()->setDocumentMargin(8);
    m_layers->setObjectName("modelLayers");
    m_layers->setAccessibleName(tr("Layers"));
    m_layers->setHeaderLabels({tr("Layer"), tr("Kind"), tr("Output"), tr("Weights"), tr("Multiply-adds")});
    m_layers->setRootIsDecorated(false);
    m_layers->setUniformRowHeights(true);
    m_layers->setFrameShape(QFrame::NoFrame);
    m_layers->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    addTab(m_card, tr("Card"));
    addTab(m_layers, tr("Layers"));
}

void ModelCard::showText(const QString& text)
{
    m_card->setHtml(paragraph(text));
    m_layers->clear();
}

void ModelCard::showModel(const ListedModel& model, const ModelFacts& facts)
{
    // Only our own Markdown is shown, since it can draw in other files.
    QFile written(toText(std::filesystem::path(model.file).replace_extension(".md")));
    if (model.source == ListedModel::Source::Bundled && written.open(QIODevice::ReadOnly)) {
        m_card->setMarkdown(QString::fromUtf8(written.readAll()));
        wrapCode(*m_card->document());
    } else {
        m_card->setHtml(madeCard(model, facts));
    }
    showLayers(facts);
}

void ModelCard::showLayers(const ModelFacts& facts)
{
    m_layers->clear();
    for (const ModelFacts::LayerFacts& layer : facts.layers) {
        const Shape& output = layer.output;
        auto* item = new QTreeWidgetItem(
            m_layers, {toQt(layer.name), toQt(layer.kind),
                       QString("%1×%2×%3").arg(output.height).arg(output.width).arg(output.channels),
                       QLocale().toString(qulonglong{layer.weights}), QLocale().toString(qint64{layer.multiplyAdds})});
        for (const int column : {3, 4})
            item->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
}

} // namespace weedscope::ui
