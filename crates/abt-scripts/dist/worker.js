(() => {
"use strict";var script=(()=>{function m(e,t){return new Proxy(e,{apply:(o,n,s)=>t(p=>Reflect.apply(o,n,p),s,n)})}function l(e,t,o){typeof e?.[t]=="function"&&(e[t]=m(e[t],o))}function b(e,t,o,n){let s=Object.getOwnPropertyDescriptor(
e,t)?.[o];s&&Object.defineProperty(e,t,{[o]:m(s,n)})}function R(e,t){let o=Reflect.get(globalThis,e);if(!o)return;let n=new Proxy(o,{construct:(s,p,w)=>t(A=>Reflect.construct(s,A,w),p)});Reflect.set(globalThis,
e,n),o.prototype.constructor=n}function f(e,t){R(e,(o,n)=>{let s=o(n);return t(s,n),s})}var{addEventListener:h}=EventTarget.prototype;function a(e,t,o){for(let n of t.split(" "))h.call(e,n,o,{capture:!0,
passive:!0})}var E=`setTimeout setInterval requestAnimationFrame fetch createImageBitmap webkitRequestFileSystem
  webkitRequestFileSystemSync AbortSignal.timeout Atomics.waitAsync WebAssembly.compile WebAssembly.compileStreaming
  WebAssembly.instantiate WebAssembly.instantiateStreaming`,T=`AudioDecoder AudioEncoder BroadcastChannel CompressionStream DecompressionStream FileReader FontFace
  ImageDecoder MediaSource MessageChannel Notification OffscreenCanvas PerformanceObserver Request Response VideoDecoder
  VideoEncoder WebSocket WebSocketStream WebTransport Worker XMLHttpRequest`,W="caches crypto fonts indexedDB navigator scheduler",v="arrayBuffer bytes stream text",y=4,r=globalThis,x=r.abtWorker;delete r.
abtWorker;var O=r.setTimeout.bind(r),d=performance.now.bind(performance),S=new Set;function c(e){S.has(e)||x(e),S.add(e)}function u(e,t){return c("busy"),e(t)}function g({ports:e}){e.length&&c("busy")}
function i(e){return e.split(/\s+/)}for(let e of i(E)){let[t,o]=e.split(".");l(o?r[t]:r,o??t,u)}for(let e of i(v))l(Blob.prototype,e,u);for(let e of i(W))b(r.WorkerGlobalScope.prototype,e,"get",u);for(let e of i(
T))f(e,()=>c("busy"));f("EventSource",()=>c("listening"));a(r,"message",g);a(r,"connect",({ports:e})=>a(e[0],"message",g));async function P(){for(let e=-1/0;d()-e>5*y;)e=d(),await new Promise(t=>O(t,y))}
Object.defineProperty(r,Symbol.for("abt.catchUp"),{value:P});c("idle");})();
return script; })()
