#include "shop/order_view.h"

void order_view(Buffer *json, const Order *order, bool with_buyer)
{
    emit_text(json, "id", order->id);
    emit_text(json, "state", order_state_names[order->state]);
    emit_int_or_null(json, "quantity", order->quantity);
    if (order->quantity)
        emit_int(json, "total", order->total_minor);
    else /* Redis has lost the claim, and with it the quantity. */
        emit_null(json, "total");
    emit_time(json, "pay_by", order->pay_by_ms);
    emit_id(json, "sale_id", order->sale_id);
    emit_id(json, "product_id", id_product_of_sale(order->sale_id));
    emit_text(json, "product_name", order->product_name);
    emit_text(json, "option_label", order->option_label);
    emit_int(json, "price", order->price_minor);
    emit_int(json, "shipping_fee", order->shipping_fee_minor);
    emit_int(json, "refunded", order->refunded_minor);
    emit_bool(json, "digital", order->digital);
    emit_bool(json, "address_required", order->address_required);
    emit_time(json, "created_at", order->created_at_ms);
    if (with_buyer) {
        emit_bool(json, "on_hold", order->on_hold);
        emit_object(json, "buyer");
        emit_id(json, "id", order->buyer_id);
        emit_text(json, "name", order->buyer_name);
        emit_text(json, "subject", order->buyer_subject);
        emit_object_end(json);
    }
}

void order_view_address(Buffer *json, const Address *address)
{
    if (!address) {
        emit_null(json, "address");
        return;
    }
    emit_object(json, "address");
    emit_text(json, "recipient", address->recipient);
    emit_text(json, "phone", address->phone);
    emit_text(json, "country", address->country);
    emit_text(json, "address", address->address);
    emit_text(json, "region", address->region);
    emit_text(json, "city", address->city);
    emit_text(json, "postcode", address->postcode);
    emit_object_end(json);
}

void order_view_shipment(Buffer *json, const Shipment *shipment)
{
    if (!shipment) {
        emit_null(json, "shipment");
        return;
    }
    emit_object(json, "shipment");
    emit_text(json, "carrier", shipment->carrier);
    emit_text(json, "tracking", shipment->tracking);
    emit_object_end(json);
}
