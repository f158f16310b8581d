#include "ui/widgets/controls.h"

#include "ui/plots/drawing.h"

#include <QAbstractItemView>
#include <QAction>
#include <QDateTime>
#include <QPushButton>

namespace weedscope::ui {

QComboBox* narrowCombo(const char* name, const QStringList& items)
{
    auto* box = new QComboBox;
    box->setObjectName(name);
    box->addItems(items);
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->setMinimumContentsLength(6);
    return box;
}

void setChoices(QComboBox& box, const Choices& choices, const QVariant& current)
{
    Choices present;
    for (int row = 0; row < box.count(); ++row)
        present.emplace_back(box.itemText(row), box.itemData(row));
    if (present != choices) {
        box.clear();
        for (const auto& [text, value] : choices)
            box.addItem(text, value);
        box.view()->setMinimumWidth(std::min(600, box.view()->sizeHintForColumn(0) + 30));
    }
    box.setCurrentIndex(std::max(0, box.findData(current)));
}

QPushButton* buttonFor(QAction* action)
{
    auto* button = new QPushButton(action->icon(), action->iconText());
    button->setToolTip(action->shortcut().toString(QKeySequence::NativeText));
    button->setEnabled(action->isEnabled());
    button->setCheckable(action->isCheckable());
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    QObject::connect(action, &QAction::enabledChanged, button, &QPushButton::setEnabled);
    QObject::connect(action, &QAction::toggled, button, &QPushButton::setChecked);
    return button;
}

QIcon swatchOf(const Survey& survey, SpeciesId species)
{
    QPixmap swatch(32, 32);
    swatch.fill(colourOf(survey, species));
    return swatch;
}

QString menuText(std::string_view text)
{
    return toQt(text).replace('&', "&&");
}

QString nameOf(const StoredRun& run)
{
    const int side = run.run.choice.tileSide;
    const QString finder = toQt(run.run.choice.finder).section(',', 0, 0);
    QString model = toQt(run.run.modelName);
    if (!finder.isEmpty())
        model += QCoreApplication::translate("Runs", ", finding %1").arg(finder);
    else if (side > 0)
        model += QCoreApplication::translate("Runs", ", tiles of %1").arg(side);
    const QString started =
        QLocale().toString(QDateTime::fromString(toQt(run.started), Qt::ISODate).toLocalTime(), "d MMM HH:mm");
    return QCoreApplication::translate("Runs", "Run %1: %2, %3").arg(QString::number(run.id), model, started);
}

} // namespace weedscope::ui
